#pragma once

// A thin layer over CLI11, which is slow to compile and so is included by command_line.cpp alone.

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "perdure/support/error.hpp"
#include "perdure/support/progress.hpp"
#include "terminal.hpp"

namespace perdure::cli {

/// Thrown once --help has been answered.
struct help_shown {};

double parse_real(const std::string& text);
std::vector<std::string> split(const std::string& text, char separator);

/// A string, a whole number or a real one ("inf" too).
template <class Value>
Value parse(const std::string& text) {
  if constexpr (std::is_floating_point_v<Value>) {
    return static_cast<Value>(parse_real(text));
  } else if constexpr (std::is_integral_v<Value>) {
    Value value{};
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (failure == std::errc() && end == text.data() + text.size()) return value;
    detail::fail('"', text, "\" is not a whole number",
                 failure == std::errc::result_out_of_range ? " that fits"
                 : std::is_signed_v<Value>                 ? ""
                                                           : ", zero or above");
  } else {
    return text;
  }
}

/// A name such as "--dim" or "-o,--output" is an option; one such as "IN" is a positional argument.
struct argument {
  std::string name;
  std::string help;
  std::function<void(const std::string&)> take;  ///< called for each value; a perdure::error refuses it
  std::string value_name{};                      ///< empty for a flag
  std::string default_text{};
  std::string group = "Options";
  bool is_required = false;
  bool repeats = false;

  argument& required() { return is_required = true, *this; }
  argument& shown_as(std::string shown) { return value_name = std::move(shown), *this; }
  argument& under(std::string heading) { return group = std::move(heading), *this; }
};

/// The arguments of one command. Whatever a variable holds when it is bound is the default that --help shows.
class command_line {
 public:
  command_line(std::string_view name, std::string_view purpose, std::vector<std::string> words)
      : name_(name), purpose_(purpose), words_(std::move(words)) {}

  /// Positional arguments are required. The reference is good until the next argument is added.
  argument& add(argument declared) {
    declared.is_required = declared.is_required || !declared.name.starts_with('-');
    return arguments_.emplace_back(std::move(declared));
  }

  /// Binds a string or a number.
  template <class Value>
  argument& add(std::string name, Value& value, std::string help) {
    const auto take = [&value](const std::string& text) { value = cli::parse<Value>(text); };
    return add({std::move(name), std::move(help), take, value_name<Value>(), detail::concat(value)});
  }

  /// May be left out, even if it is positional.
  template <class Value>
  argument& add(std::string name, std::optional<Value>& value, std::string help) {
    const auto take = [&value](const std::string& text) { value = cli::parse<Value>(text); };
    return arguments_.emplace_back(argument{std::move(name), std::move(help), take, value_name<Value>()});
  }

  /// An option that may be repeated, or all remaining positional arguments.
  template <class Value>
  argument& add(std::string name, std::vector<Value>& values, std::string help) {
    const auto take = [&values](const std::string& text) { values.push_back(cli::parse<Value>(text)); };
    argument& added = add({std::move(name), std::move(help), take, value_name<Value>()});
    added.repeats = true;
    return added;
  }

  /// A file to write, or "-". `parse` refuses one that cannot be written, so that no work is wasted.
  argument& add_output(std::string name, std::optional<std::string>& path, std::string help) {
    outputs_.push_back(&path);
    return add(std::move(name), path, std::move(help)).shown_as("FILE");
  }

  argument& add_flag(std::string name, bool& value, std::string help) {
    return add({std::move(name), std::move(help), [&value](const std::string&) { value = true; }});
  }

  /// One of a few words, each of which stands for a value.
  template <class Value>
  argument& add_choice(std::string name, Value& value,
                       std::vector<std::pair<std::string, std::type_identity_t<Value>>> choices, std::string help) {
    std::string words;
    std::string default_word;
    for (const auto& [word, meaning] : choices) {
      words += (words.empty() ? "" : "|") + word;
      if (meaning == value) default_word = word;
    }
    const auto take = [&value, choices, words](const std::string& text) {
      for (const auto& [word, meaning] : choices) {
        if (word == text) return static_cast<void>(value = meaning);
      }
      detail::fail('"', text, "\" is not one of ", words);
    };
    return add({std::move(name), std::move(help), take, words, default_word});
  }

  /// Adds the options that every command has, and gives all bound variables their values.
  void parse();

  bool wants_json() const { return json_; }

  /// Gives an aggregate of the library's options whichever it has of seed, threads, memory_budget and progress.
  template <class Options>
  void configure(Options& options) const {
    if constexpr (requires { options.seed; }) options.seed = seed_.value_or(options.seed);
    if constexpr (requires { options.threads; }) options.threads = threads_;
    if constexpr (requires { options.memory_budget; }) options.memory_budget = memory_budget_;
    if constexpr (requires { options.progress; }) options.progress = show_progress;
  }

 private:
  template <class Value>
  static std::string value_name() {
    return std::is_floating_point_v<Value> ? "X" : std::is_integral_v<Value> ? "N" : "TEXT";
  }

  void check_outputs() const;

  std::string name_;
  std::string purpose_;
  std::vector<std::string> words_;
  std::vector<argument> arguments_;
  std::vector<const std::optional<std::string>*> outputs_;
  bool json_ = false;
  std::optional<std::uint64_t> seed_;
  unsigned threads_ = 0;
  std::size_t memory_budget_ = 0;
};

}  // namespace perdure::cli
