const { SEED } = require('./settings');

/** Seeded choices, from Marsaglia's xorshift. */
class Dice {
  constructor(seed = SEED) {
    this.state = Math.imul(seed, 0x9e3779b1) | 1;
  }

  /** From 0 up to `count`, which is excluded. */
  below(count) {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return Math.floor(((this.state >>> 0) / 2 ** 32) * count);
  }

  oneIn(count) {
    return this.below(count) === 0;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  list(length, make) {
    return Array.from({ length }, make);
  }
}

module.exports = { Dice };
