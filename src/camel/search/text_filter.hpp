#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "camel/scope.hpp"

namespace wadi::camel {

/// Whether a row of an execution table, or of `step_payloads`, is meant.
enum class Level : std::uint8_t { Execution, Step };

/// SQL that is true where `text` holds `needle`, in any letter case. `bound` is the needle's placeholder.
std::string contains_sql(std::string_view text, std::string_view needle, std::string_view bound);

/// A word or a substring to find in some of the texts of an execution or a step.
class TextFilter {
 public:
  /// One for each word of `word`, and for each substring filter.
  static std::vector<TextFilter> from(const Arguments& arguments, Query& query);

  [[nodiscard]] bool is_indexed() const { return !tokens_.empty(); }
  [[nodiscard]] std::string condition(Level level) const;

  /// An array of the first field that matches, the text before the match, the match and the text after it. The field is
  /// empty if there is none.
  [[nodiscard]] std::string match_sql(Level level) const;

 private:
  TextFilter(std::string needle, unsigned groups, bool whole_words, Query& query);
  [[nodiscard]] std::string found_in(std::string_view text, std::string_view lowered) const;

  std::string needle_;
  std::string bound_;
  unsigned groups_;
  /// Placeholders of the needle's runs of letters and digits, if it must be whole words.
  std::vector<std::string> tokens_;
};

}  // namespace wadi::camel
