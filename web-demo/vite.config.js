// Relative URLs let the built page be served from any sub-path.
export default { base: './' };
