#pragma once

#include <complex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The small languages of SVG's attributes. Each reader gives nothing for a form that it does not know.
namespace kindred::svg {

using Point = std::complex<double>;

// Whether `word` is in a list that is separated by spaces.
bool among(std::string_view word, std::string_view list);
std::vector<std::string> words_of(std::string text, std::string_view separators = " ,");

// Each removes what it reads from the front of `text`. Numbers may run together, as in "1.5.5-2".
void skip_separators(std::string_view& text);
std::optional<double> take_number(std::string_view& text);

std::optional<std::vector<double>> numbers_of(std::string_view text);
// In pixels, of which there are 96 to the inch. `whole` is 100%.
std::optional<double> length_of(std::string_view text, double whole);
// "0.5" or "50%", kept from 0 to 1.
std::optional<double> share_of(std::string_view text);
// The id in "url(#id)".
std::optional<std::string> id_in_url(std::string_view text);

struct Colour {
  std::string hex;  // "#rrggbb"
  double alpha = 1;
};
std::optional<Colour> colour_of(std::string_view text);

// What is left of a transform without its shift: where it takes a step to the right and a step down.
struct Axes {
  Point x{1, 0};
  Point y{0, 1};

  [[nodiscard]] Point operator()(Point step) const { return step.real() * x + step.imag() * y; }
  [[nodiscard]] Axes operator*(const Axes& inner) const { return {(*this)(inner.x), (*this)(inner.y)}; }
  // The mean of its greatest and least magnification, and how far each lies from that.
  [[nodiscard]] double scale() const;
  [[nodiscard]] double distortion() const;
};

struct Transform {
  std::string text;  // spelt plainly
  Axes axes;
};
std::optional<Transform> transform_of(std::string_view text);

}  // namespace kindred::svg
