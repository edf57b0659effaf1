/** Hand-written loops over typed arrays. They write into arrays allocated beforehand. */
export const plainJs = {
  name: 'JS',
  key: 'js',
  upload: ({ data }) => data.slice(),
  download: (array) => array,
  release() {},
};
