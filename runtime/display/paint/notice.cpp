#include "runtime/display/paint/notice.hpp"

namespace kindred {

std::vector<Sprite> paint_notice(Layout& layout, const std::string& title, const std::string& text,
                                 const std::string& keys) {
  std::vector<Sprite> sprites;
  sprites.push_back(plain_sprite(slate, {0, 0, layout.size().x, layout.size().y}));
  const auto add = [&](const std::string& words, const TextStyle& style, double y, double height) {
    sprites.push_back(layout.centred(layout.fitted_text(words, style, notice_width, height), 0, y));
  };
  const int size = layout.pixels(notice_text_size);
  add(title, {.size = size * 3 / 2, .colour = experimenter_amber, .bold = true}, -0.37, 0.13);
  add(text, {.size = size, .colour = chalk, .alignment = Alignment::start}, 0.02, 0.64);
  add(keys, {.size = size, .colour = faded_chalk}, 0.43, 0.08);
  return sprites;
}

}  // namespace kindred
