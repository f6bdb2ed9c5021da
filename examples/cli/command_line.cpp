#include "command_line.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "perdure/io/output_file.hpp"

namespace perdure::cli {
namespace {

/// "500M", "8 GB" or "2GiB".
std::size_t parse_bytes(const std::string& text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  std::string unit = CLI::detail::to_lower(CLI::detail::trim_copy(text.substr(digits)));
  if (unit.ends_with('b')) unit.pop_back();
  const bool binary = unit.size() == 2 && unit.back() == 'i';
  const std::size_t power = unit.empty() ? 0 : std::string_view(" kmgt").find(unit.substr(0, binary ? 1 : 2));
  if (digits > 0 && power != std::string_view::npos) {
    const double bytes = parse_real(text.substr(0, digits)) * std::pow(binary ? 1024 : 1000, power);
    if (bytes >= 1 && bytes < 1e18) return static_cast<std::size_t>(bytes);
  }
  detail::fail('"', text, "\" is not a size such as 500M or 8G");
}

void declare(CLI::App& app, const argument& declared) {
  if (declared.value_name.empty()) {
    app.add_flag_callback(
           declared.name, [&declared] { declared.take({}); }, declared.help)
        ->group(declared.group);
    return;
  }
  const bool is_option = declared.name.starts_with('-');
  const auto take_all = [&declared](const CLI::results_t& values) {
    try {
      std::for_each(values.begin(), values.end(), declared.take);
    } catch (const error& failure) {
      detail::fail(declared.name.substr(declared.name.rfind(',') + 1), ": ", failure.what());
    }
    return true;
  };
  CLI::Option* const option = app.add_option(declared.name, take_all, declared.help);
  option->type_name(is_option ? declared.value_name : "")->required(declared.is_required)->group(declared.group);
  if (!declared.is_required) option->default_str(declared.default_text);
  if (declared.repeats && is_option) option->take_all();
  if (declared.repeats && !is_option) option->expected(1, -1)->allow_extra_args();
}

}  // namespace

double parse_real(const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || std::isnan(value)) detail::fail('"', text, "\" is not a number");
  return value;
}

std::vector<std::string> split(const std::string& text, char separator) { return CLI::detail::split(text, separator); }

void command_line::parse() {
  const std::string common = "Options of every command";
  const auto take_budget = [this](const std::string& text) { memory_budget_ = parse_bytes(text); };
  add_flag("--json", json_, "Print the full result as JSON").under(common);
  add("--threads", threads_, "Threads to use; 0 for one on each core").under(common);
  add("--seed", seed_, "Seed of any random draws; fixed by default").under(common);
  add({"--memory-budget", "Such as 500M or 8G; by default 80% of the machine's memory", take_budget, "SIZE"})
      .under(common);

  CLI::App app(purpose_ + '\n', "perdure " + name_);
  app.get_formatter()->column_width(32);
  for (const argument& declared : arguments_) declare(app, declared);
  std::reverse(words_.begin(), words_.end());  // as CLI11 wants them
  try {
    app.parse(words_);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    throw help_shown();
  } catch (const CLI::ParseError& failure) {
    detail::fail(failure.what(), "; see perdure ", name_, " --help");
  }
  check_outputs();
}

void command_line::check_outputs() const {
  std::vector<std::filesystem::path> taken;
  if (json_) taken.emplace_back("-");
  for (const std::optional<std::string>* output : outputs_) {
    if (!*output) continue;
    const std::string& path = **output;
    if (path.empty()) detail::fail("the name of an output file is empty; give one, or - for standard output");
    taken.push_back(std::filesystem::path(path).lexically_normal());
    if (std::count(taken.begin(), taken.end(), taken.back()) > 1) {
      detail::fail("two results cannot both go to ", path == "-" ? "standard output" : path, "; give each a file");
    }
    std::error_code absent;
    if (!std::filesystem::is_fifo(path, absent)) const io::output_file trial(path);  // to close a pipe would end it
  }
}

}  // namespace perdure::cli
