import { ensureCapacity } from './buffers';

/**
 * An open-addressing hash table that assigns consecutive codes to 64-bit keys, faster than a Map.
 */
export class HashTable64 {
  size = 0;
  /** The two 32-bit words of each key, by code. */
  keys = new Int32Array(16);
  /** Each slot holds a code plus 1, or 0 if it is empty. The load factor is at most 1/2. */
  #slots = new Int32Array(16);

  getOrInsert(low: number, high: number): number {
    const slot = this.#find(low, high);
    if (this.#slots[slot] !== 0) return this.#slots[slot] - 1;
    const code = this.size++;
    this.keys[2 * code] = low;
    this.keys[2 * code + 1] = high;
    this.#slots[slot] = code + 1;
    if (2 * this.size === this.#slots.length) this.#grow();
    return code;
  }

  #find(low: number, high: number): number {
    const { keys } = this;
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let slot = mixBits(low ^ mixBits(high)) & mask; ; slot = (slot + 1) & mask) {
      const code = slots[slot] - 1;
      if (code < 0 || (keys[2 * code] === low && keys[2 * code + 1] === high)) return slot;
    }
  }

  #grow(): void {
    const keys = (this.keys = ensureCapacity(this.keys, 2 * this.keys.length));
    this.#slots = new Int32Array(keys.length);
    for (let code = 0; code < this.size; code++) {
      this.#slots[this.#find(keys[2 * code], keys[2 * code + 1])] = code + 1;
    }
  }
}

/** MurmurHash3's finalizer, by Austin Appleby (public domain). */
export function mixBits(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}
