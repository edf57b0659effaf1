// For reference.py: takes cases on standard input, and prints the file that oplane writes for each.
import { json } from 'node:stream/consumers';
import { createRuntime } from 'oplane';
import { encode, writeCase } from './cases.js';

const op = await createRuntime();
const cases = await json(process.stdin);
console.log(JSON.stringify(cases.map((each) => encode(writeCase(op, each)))));
