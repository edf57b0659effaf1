#include "executor/emit/loop_code.h"

#include <array>
#include <mutex>
#include <utility>

#include "core/hash.h"
#include "executor/emit/emitter.h"

namespace oplane {
namespace {

struct Place {
  uint64_t hash = 0;
  // When it was last taken.
  uint64_t turn = 0;
  size_t holders = 0;
};

constinit std::mutex places_lock;
constinit std::array<Place, LoopHost::kPlaces> places;
constinit uint64_t turns = 0;

// Each thread is an instance of the module, with a function table of its own.
constinit thread_local std::array<uint64_t, LoopHost::kPlaces> installed_hashes{};
constinit thread_local bool was_refused = false;

}  // namespace

LoopCode::LoopCode(std::vector<uint8_t> module) : module_(std::move(module)) {
  for (const uint8_t byte : module_) hash_ = mixed(hash_, byte);
}

LoopCode::LoopCode(LoopCode&& other) noexcept
    : module_(std::move(other.module_)),
      hash_(other.hash_),
      place_(std::exchange(other.place_, kNowhere)) {}

MapFunction LoopCode::take_place() noexcept {
  const std::lock_guard lock(places_lock);
  Place* chosen = nullptr;
  for (Place& place : places) {
    if (place.hash == hash_) {
      chosen = &place;
      break;
    }
    if (place.holders == 0 && (chosen == nullptr || place.turn < chosen->turn)) chosen = &place;
  }
  if (chosen == nullptr) return nullptr;
  *chosen = {hash_, ++turns, chosen->holders + 1};
  place_ = static_cast<size_t>(chosen - places.data());
  return reinterpret_cast<MapFunction>(place_ + 1);
}

void LoopCode::leave_place() noexcept {
  if (place_ == kNowhere) return;
  const std::lock_guard lock(places_lock);
  --places[std::exchange(place_, kNowhere)].holders;
}

bool LoopCode::install() const noexcept {
  if (installed_hashes[place_] == hash_) return true;
  // A host is not asked twice, since a page would report each refusal as a violation.
  if (was_refused) return false;
  const LoopHost::Outcome outcome = loop_host.install(place_ + 1, module_.data(), module_.size());
  was_refused = outcome == LoopHost::Outcome::kRefused;
  if (outcome == LoopHost::Outcome::kInstalled) installed_hashes[place_] = hash_;
  return outcome == LoopHost::Outcome::kInstalled;
}

}  // namespace oplane
