/** The contents of a file that scripts/lib/bundle.mjs embeds: a module in base64, or a script. */
declare const contents: string;
export default contents;
