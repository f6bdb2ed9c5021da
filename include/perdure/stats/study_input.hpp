#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "perdure/stats/detail/row_pool.hpp"

namespace perdure {
namespace detail {

/// Runs `body`, and says which input an error in it is about.
template <class Body>
auto naming(const std::string& name, const Body& body) {
  try {
    return body();
  } catch (const cancelled&) {
    throw;
  } catch (const over_budget& fault) {
    throw over_budget(concat(name, ": ", fault.what()));
  } catch (const error& fault) {
    fail(name, ": ", fault.what());
  }
}

template <metric_input Input>
row_pool pool_of_any(Input input, const compare_options& options) {
  return pool_of(metric_space(std::move(input)), options);
}

template <class... Inputs>
row_pool pool_of_any(std::variant<Inputs...> input, const compare_options& options) {
  return std::visit([&](auto& one) { return pool_of_any(std::move(one), options); }, input);
}

}  // namespace detail

/// A model or a baseline with its name: a cloud or space of any type, or a function that loads one.
class study_input {
 public:
  /// Refers to a named cloud, which must outlive this object, and owns a temporary one.
  template <class Input>
  requires metric_input<std::remove_cvref_t<Input>> study_input(std::string name, Input&& input)
      : name_(std::move(name)) {
    const auto space = detail::naming(name_, [&] { return metric_space(std::forward<Input>(input)); });
    pool_ = [name = name_, space](const compare_options& options) {
      return detail::naming(name, [&] { return detail::pool_of(space, options); });
    };
  }

  /// `load()` returns a cloud, a space or a std::variant of these. It is called once, on the calling thread, and a
  /// large cloud is freed before the next is loaded.
  template <std::invocable Load>
  requires(!metric_input<Load>) study_input(std::string name, Load load) : name_(std::move(name)) {
    pool_ = [name = name_, load](const compare_options& options) {
      auto input = load();
      return detail::naming(name, [&] { return detail::pool_of_any(std::move(input), options); });
    };
  }

  const std::string& name() const { return name_; }
  detail::row_pool pool(const compare_options& options) const { return pool_(options); }

 private:
  std::string name_;
  std::function<detail::row_pool(const compare_options&)> pool_;
};

}  // namespace perdure
