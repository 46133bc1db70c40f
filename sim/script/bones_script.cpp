#include "sim/script/bones_script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

using Operation = BonesScript::Operation;
using Instruction = BonesScript::Instruction;
using Names = std::map<std::string, int, std::less<>>;

// In the order of Operation.
constexpr std::string_view keywords[] = {
    "add",  "sub",   "mul",       "div",        "pow",          "sin",        "cos",   "piecewise",
    "lerp", "bez",   "autobez",   "iflt",       "else",         "loadp",      "color", "object",
    "xyz",  "trif",  "position",  "origin",     "scale",        "quaternion", "euler", "anyscale",
    "bone", "track", "trackroll", "trackscale", "trackstretch", "fabrik"};

bool looks_like_number(std::string_view word) { return word.find_first_of("+-.,0123456789") == 0; }

class BonesParser {
 public:
  BonesParser(std::string_view text, BonesScript& script)
      : reader_(text, script.file_name, ScriptKind::bones), script_(script) {
    for (const char* name : {"f", "l"}) variable(name);
    for (const char* name : {"world", "camera"}) is_defined_[object_name(name)] = true;
  }

  void parse() {
    while (reader_.next_command()) {
      if (reader_.keyword() == "fi") {
        close_block("fi");
      } else if (reader_.keyword() != "pngs" && reader_.keyword() != "fps") {
        script_.instructions.push_back(instruction());
      }
    }
    if (!open_blocks_.empty())
      fail_at(script_.instructions[open_blocks_.back()].line, "this block has no `fi`");
    for (const Instruction& step : script_.instructions) {
      if (step.operation < Operation::track) continue;
      for (const int name : {step.subject, step.other}) {
        if (!is_defined_[name]) fail_at(step.line, no_such_object(script_.object_names[name]));
      }
    }
    script_.header = reader_.finish();
  }

 private:
  [[noreturn]] void fail_at(int line, std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", script_.file_name, line, cause));
  }

  std::string no_such_object(std::string_view name) const {
    std::vector<std::string> known;
    for (const auto& [other, index] : objects_) {
      if (is_defined_[index]) known.push_back(other);
    }
    return fmt::format("there is no object {}{}", in_quotes(name), suggestion(name, known));
  }

  int add_value(double value, std::string_view name) {
    script_.values.push_back(value);
    script_.value_names.emplace_back(name);
    return static_cast<int>(script_.values.size()) - 1;
  }

  int variable(std::string_view name) {
    if (looks_like_number(name))
      reader_.fail_usage(fmt::format("{} cannot be a variable's name", in_quotes(name)));
    const auto found = variables_.find(name);
    return found != variables_.end() ? found->second : variables_[std::string(name)] = add_value(0, name);
  }

  int operand(std::string_view word) {
    if (const auto found = variables_.find(word); found != variables_.end()) return found->second;
    if (looks_like_number(word) || word.starts_with("\u2212")) return add_value(reader_.number(word), "");
    std::vector<std::string> known;
    for (const auto& entry : variables_) known.push_back(entry.first);
    reader_.fail(fmt::format("{} is neither a number nor a variable defined above{}", in_quotes(word),
                             suggestion(word, known)));
  }

  int object_name(std::string_view name) {
    const auto [place, is_new] = objects_.emplace(name, script_.object_names.size());
    if (is_new) {
      script_.object_names.emplace_back(name);
      is_defined_.push_back(false);
    }
    return place->second;
  }

  // `world` and `camera` are keywords, in any letter case, unless an object has that very name.
  int referred_object(std::string_view name) {
    const std::string lower = lower_case(name);
    return object_name(!objects_.contains(name) && (lower == "world" || lower == "camera") ? lower : name);
  }

  // Makes the innermost iflt or else jump to whatever comes next.
  void close_block(std::string_view keyword) {
    if (open_blocks_.empty()) reader_.fail(fmt::format("this `{}` has no `iflt`", keyword));
    Instruction& opener = script_.instructions[open_blocks_.back()];
    if (keyword == "else" && opener.operation == Operation::jump)
      reader_.fail("this `iflt` already has an `else`");
    opener.subject = static_cast<int>(script_.instructions.size()) + (keyword == "else" ? 1 : 0);
    open_blocks_.pop_back();
  }

  void check_key_count(Operation operation) const {
    const std::size_t numbers = reader_.arguments().empty() ? 0 : reader_.arguments().size() - 1;
    const bool fits = operation == Operation::piecewise ? numbers % 2 == 1
                      : operation == Operation::bez     ? numbers % 4 == 2
                                                        : numbers % 2 == 0 && numbers > 0;
    if (!fits) reader_.fail_usage(fmt::format("{} numbers do not make whole keys", numbers));
  }

  void start_object(Instruction& step, std::string_view name, std::string_view parent) {
    step.other = referred_object(parent);
    if (!is_defined_[step.other])
      reader_.fail(no_such_object(parent) + " A parent must come before its children");
    step.subject = object_name(name);
    is_defined_[step.subject] = true;
  }

  void read_roll(Instruction& step) {
    std::string axis = lower_case(reader_.arguments()[1]);
    if (axis.size() == 1) axis.insert(0, 1, '+');
    if (axis != "+x" && axis != "-x" && axis != "+y" && axis != "-y")
      reader_.fail_usage(
          fmt::format("the axis is +x, -x, +y or -y, not {}", in_quotes(reader_.arguments()[1])));
    step.axes = {axis[1] - 'x', axis[0] == '+' ? 1 : -1};
    step.other = referred_object(reader_.arguments()[2]);
  }

  Instruction instruction() {
    const auto words = reader_.arguments();
    const bool is_camera = reader_.keyword() == "camera";
    const auto operation =
        is_camera ? Operation::object
                  : static_cast<Operation>(std::ranges::find(keywords, reader_.keyword()) - keywords);
    Instruction step{operation, reader_.line_number()};
    std::size_t names = 0;  // the words before the numbers
    if (operation <= Operation::autobez) {
      if (operation >= Operation::piecewise) check_key_count(operation);
      names = 1;
    } else if (operation == Operation::iflt || operation == Operation::jump) {
      if (operation == Operation::jump) close_block("else");
      open_blocks_.push_back(script_.instructions.size());
      reader_.at_this_line([&] {
        limits::require_within(static_cast<double>(open_blocks_.size()), limits::nesting_depth,
                               "nested blocks");
      });
    } else if (operation == Operation::object) {
      if (!is_camera && (words[0] == "world" || words[0] == "camera"))
        reader_.fail(fmt::format("an object cannot be named {}", words[0]));
      start_object(step, is_camera ? "camera" : words[0], words.back());
      names = words.size();
    } else if (operation == Operation::euler) {
      const std::optional<EulerOrder> order = parse_euler_order(words[0]);
      if (!order)
        reader_.fail_usage(
            fmt::format("the order is three of the letters x, y and z, not {}", in_quotes(words[0])));
      step.axes = *order;
      names = 1;
    } else if (operation >= Operation::track) {
      step.subject = referred_object(words[0]);
      if (operation == Operation::trackroll) read_roll(step);
      names = operation == Operation::fabrik ? 1 : words.size();
    }
    for (const std::string_view word : words.subspan(names)) step.operands.push_back(operand(word));
    if (operation <= Operation::autobez) step.subject = variable(words[0]);
    return step;
  }

  ScriptReader reader_;
  BonesScript& script_;
  Names variables_, objects_;
  std::vector<bool> is_defined_;          // for each object's name
  std::vector<std::size_t> open_blocks_;  // instructions that wait for an else or a fi
};

}  // namespace

BonesScript::BonesScript(std::string_view text, std::string name) : file_name(std::move(name)) {
  BonesParser(text, *this).parse();
}

}  // namespace kinelab::sim
