// The little text that verifying needs. It uses no Abseil, which the verifier's C library must not
// link.

#ifndef LEAFKEEP_CORE_TEXT_H_
#define LEAFKEEP_CORE_TEXT_H_

#include <concepts>
#include <string>
#include <string_view>

namespace leafkeep {

// Joins strings and whole numbers.
template <typename... Pieces>
std::string Text(const Pieces&... pieces) {
  std::string text;
  const auto append = [&]<typename Piece>(const Piece& piece) {
    if constexpr (std::integral<Piece>) {
      text += std::to_string(piece);
    } else {
      text += piece;
    }
  };
  (append(pieces), ...);
  return text;
}

// In any locale.
inline std::string UpperCase(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return upper;
}

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_TEXT_H_
