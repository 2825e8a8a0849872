// usage: node perfetto_sql.js WEB_DIST TRACE QUERY...
// Loads a trace into Perfetto's trace processor, and prints each query's rows as a line of JSON.
// WEB_DIST holds Perfetto's interface, whose engine expects to be a web worker, and speaks protobuf.
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');

const [APPEND, FINALIZE, QUERY] = [1, 2, 3];
const [NULL_CELL, INTEGER_CELL, REAL_CELL, TEXT_CELL] = [1, 2, 3, 4];

function varint(value) {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

/** A message from its fields by number, each a number or bytes. */
function encode(fields) {
  const parts = Object.entries(fields).flatMap(([tag, value]) =>
    typeof value === 'number'
      ? [Buffer.from([...varint(tag * 8), ...varint(value)])]
      : [Buffer.from([...varint(tag * 8 + 2), ...varint(value.length)]), value],
  );
  return Buffer.concat(parts);
}

class Bytes {
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  varint() {
    const byte = BigInt(this.bytes[this.at++]);
    return byte < 128n ? byte : byte - 128n + 128n * this.varint();
  }

  take(size) {
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }
}

/** The values of one field of a message. */
function field(message, wanted) {
  const found = [];
  for (const input = new Bytes(message); input.at < message.length; ) {
    const key = Number(input.varint());
    const value = key % 8 === 0 ? input.varint() : input.take(Number(input.varint()));
    if (key >> 3 === wanted) found.push(value);
  }
  return found;
}

function cellsOf(batch) {
  const [kinds, integers, reals, texts] = [1, 2, 3, 5].map((n) => Buffer.concat(field(batch, n)));
  const [integerInput, realInput] = [new Bytes(integers), new Bytes(reals)];
  const textInput = texts.toString().split('\0').values();
  const readers = {
    [NULL_CELL]: () => null,
    [INTEGER_CELL]: () => Number(BigInt.asIntN(64, integerInput.varint())),
    [REAL_CELL]: () => realInput.take(8).readDoubleLE(),
    [TEXT_CELL]: () => textInput.next().value,
  };
  return [...kinds].map((kind) => readers[kind]());
}

/** Gives a function that sends a request, and returns the messages of its answer. */
async function startEngine(folder) {
  class XMLHttpRequest {
    open(_method, name) {
      this.response = fs.readFileSync(path.join(folder, name));
    }
    send() {}
  }
  const worker = {self: globalThis, location: {href: ''}, importScripts() {}, XMLHttpRequest};
  Object.assign(globalThis, worker);
  vm.runInThisContext(fs.readFileSync(path.join(folder, 'engine_bundle.js'), 'utf8'));
  await new Promise((resolve) => setTimeout(resolve));
  const answer = [];
  const port = {postMessage: (bytes) => answer.push(bytes)};
  globalThis.onmessage({data: port});
  return (request, fields = {}) => {
    port.onmessage({data: encode({1: encode({2: request, ...fields})})});
    return field(Buffer.concat(answer.splice(0)), 1);
  };
}

/** Of the results with this field number, each of which has its error in field 2. */
function resultsOf(messages, number) {
  const results = messages.flatMap((message) => field(message, number));
  const error = results.flatMap((result) => field(result, 2)).join('');
  if (error || !results.length) throw new Error(error || 'the engine gave no result');
  return results;
}

async function main([folder, trace, ...queries]) {
  const ask = await startEngine(folder);
  resultsOf(ask(APPEND, {101: fs.readFileSync(trace)}), 201);
  ask(FINALIZE);
  for (const query of queries) {
    const results = resultsOf(ask(QUERY, {103: encode({1: Buffer.from(query)})}), 203);
    const width = field(results[0], 1).length;
    const cells = results.flatMap((result) => field(result, 3)).flatMap(cellsOf);
    const row = (_, i) => cells.slice(i * width, (i + 1) * width);
    console.log(JSON.stringify(Array.from({length: cells.length / width}, row)));
  }
}

main(process.argv.slice(2));
