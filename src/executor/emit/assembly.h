// Writes WebAssembly's binary format, as much of it as a loop needs.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace oplane {

class Assembly {
 public:
  Assembly& bytes(std::initializer_list<uint8_t> values);
  Assembly& append(const Assembly& other);
  Assembly& number(size_t value);

  Assembly& get(size_t local) { return bytes({0x20}).number(local); }
  Assembly& set(size_t local) { return bytes({0x21}).number(local); }
  Assembly& tee(size_t local) { return bytes({0x22}).number(local); }
  // One that is not negative.
  Assembly& constant(size_t value);
  Assembly& simd(uint8_t opcode) { return bytes({0xFD}).number(opcode); }

  // These take an address, and go `offset` bytes further.
  Assembly& load_word(size_t offset) { return bytes({0x28, 0}).number(offset); }
  // `size` is a power of two up to 16. A shorter load repeats over the vector.
  Assembly& load_vector(size_t size, size_t offset);
  Assembly& store_vector(size_t size, size_t offset);

  // A module that exports this code as a function of three words, and imports the memory. After
  // those come `words` more locals, and then `vectors`.
  std::vector<uint8_t> module(size_t words, size_t vectors, bool has_shared_memory) const;

 private:
  Assembly& append_sized(const Assembly& other) {
    return number(other.bytes_.size()).append(other);
  }

  std::vector<uint8_t> bytes_;
};

}  // namespace oplane
