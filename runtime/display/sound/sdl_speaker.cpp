#include "runtime/display/sound/sdl_speaker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "models/core/errors.hpp"
#include "runtime/drawing/sdl.hpp"

namespace kindred {
namespace {

constexpr int channels = 2;
constexpr int buffer_samples = 512;
constexpr double tone_amplitude = 0.25;
constexpr double tone_ramp = 0.005;  // seconds at either end, without which it would click

Samples tone_samples(const Sound& tone) {
  Samples samples(channels * std::lround(tone.seconds * sample_rate));
  for (std::size_t frame = 0; frame * channels < samples.size(); ++frame) {
    const double time = static_cast<double>(frame) / sample_rate;
    const double ramp = std::min({time, tone.seconds - time, tone_ramp}) / tone_ramp;
    const double value = tone_amplitude * ramp * std::sin(2 * std::numbers::pi * tone.hertz * time);
    std::fill_n(&samples[frame * channels], channels, static_cast<float>(value));
  }
  return samples;
}

Samples wav_samples(const StimulusFile& file) {
  const auto refusal = [&](std::string_view reason) {
    return InputError(
        fmt::format("{}: cannot be played ({}). Save it again as a WAV file of 16 bits.", file.name, reason));
  };
  SDL_AudioSpec format{};
  Uint8* bytes = nullptr;
  Uint32 size = 0;
  SDL_RWops* const source = SDL_RWFromConstMem(file.contents().data(), static_cast<int>(file.contents().size()));
  if (SDL_LoadWAV_RW(source, 1, &format, &bytes, &size) == nullptr) throw refusal(SDL_GetError());
  const std::unique_ptr<Uint8, decltype(&SDL_FreeWAV)> owned(bytes, SDL_FreeWAV);
  if (size == 0) throw refusal("it is empty");
  // Not SDL_AudioStream, which drops the end of what it resamples.
  SDL_AudioCVT conversion{};
  if (SDL_BuildAudioCVT(&conversion, format.format, format.channels, format.freq, AUDIO_F32SYS, channels, sample_rate) <
      0)
    throw refusal(SDL_GetError());
  Samples samples(static_cast<std::size_t>(size) * conversion.len_mult / sizeof(float) + 1);
  conversion.buf = reinterpret_cast<Uint8*>(samples.data());
  conversion.len = static_cast<int>(size);
  std::copy_n(bytes, size, conversion.buf);
  if (SDL_ConvertAudio(&conversion) != 0) throw refusal(SDL_GetError());
  samples.resize(conversion.len_cvt / sizeof(float));
  return samples;
}

}  // namespace

std::set<Sound> sounds_in(const Schedule& schedule) {
  std::set<Sound> sounds;
  for (const Phase& phase : schedule.phases) {
    if (!phase.feedback) continue;
    for (const Consequence& consequence : phase.feedback->consequences) {
      if (!consequence.sound.is_silent()) sounds.insert(consequence.sound);
    }
  }
  return sounds;
}

Samples samples_of(const Sound& sound, const std::vector<StimulusFile>& files) {
  return sound.file.empty() ? tone_samples(sound) : wav_samples(file_named(files, sound.file));
}

SdlSpeaker::SdlSpeaker() : started_(SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
  if (!started_) return;
  const SDL_AudioSpec wanted{
      .freq = sample_rate, .format = AUDIO_F32SYS, .channels = channels, .samples = buffer_samples};
  device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
  if (is_open()) SDL_PauseAudioDevice(device_, 0);
}

SdlSpeaker::~SdlSpeaker() {
  if (is_open()) SDL_CloseAudioDevice(device_);
  if (started_) SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

bool SdlSpeaker::play(const Sound& sound) {
  // A device that was unplugged still takes sounds, but has stopped.
  if (!is_open() || SDL_GetAudioDeviceStatus(device_) != SDL_AUDIO_PLAYING) return false;
  const Samples& samples = loaded_.at(sound);
  SDL_ClearQueuedAudio(device_);
  return SDL_QueueAudio(device_, samples.data(), samples.size() * sizeof(float)) == 0;
}

}  // namespace kindred
