#include <nlohmann/json.hpp>

#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::Not;

Outcome mark(const std::string& key, const std::string& answer, std::vector<std::string> options = {}) {
  const TemporaryFolder folder;
  options.insert(options.begin(),
                 {"compare", folder.write("key.csv", key), folder.write("answer.csv", answer)});
  return run_kinelab(options);
}

const std::string answer_key =
    "frame,time,angle,energy,gravity\n0,0,1,1000,9.81\n1,0.5,0.5,2000,9.81\n2,1,0,4000,9.81\n";

TEST(Marking, TheVerdictNamesItsColumns) {
  const Outcome outcome = mark(answer_key, "Energy,Frame,mine\n4e3,2,x\n1000,0.0,y\n,,\n2000,1,z\n");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("All 3 rows agree within 0, comparing energy."),
                    HasSubstr("key.csv: time, angle, gravity."), HasSubstr("answer.csv: mine.")));
}

TEST(Marking, AWrongTableNeverPasses) {
  const std::pair<std::string, std::string> cases[] = {
      {answer_key, "frame,theta,gravity\n0,7,9.81\n1,7,9.81\n2,7,9.81\n"},
      {answer_key, "frame,time\n0,0\n1,0.5\n2,1\n"},
      {answer_key, "frame,angle\n"},
      {answer_key, "frame,angle\n7,1\n"},
      {answer_key, "frame,angle\n0,1\n0,7\n"},
      {answer_key, "frame,angle,angle\n0,1,7\n"},
      {answer_key, "frame,angle\n0,\n"},
      {"frame,angle\n", "frame,angle\n"},
      {"frame,angle\n0,nan\n", "frame,angle\n0,nan\n"},
      {"frame,angle,gravity\n0,1,9\n1,2,5\n", "frame,theta,gravity\n0,7,9\n1,7,5\n"},
      {"frame,g,y\n0,9.8,1\n1,9.8,2\n", "frame,g,height\n0,9.8,7\n1,9.8,7\n"}};
  for (const auto& [reference, answer] : cases) {
    for (const Outcome& outcome : {mark(reference, answer), mark(reference, answer, {"--rows", "shared"})}) {
      EXPECT_NE(outcome.status, 0) << answer;
      EXPECT_THAT(outcome.output, Not(HasSubstr("agree")));
    }
  }
}

TEST(Marking, ColumnsCanBeDemanded) {
  const std::string answer = "frame,angle,gravity\n0,1,1\n1,0.5,1\n2,0,1\n";
  EXPECT_EQ(mark(answer_key, answer).status, 1);
  EXPECT_EQ(mark(answer_key, answer, {"--columns", "angle"}).status, 0);
  const Outcome lacking = mark(answer_key, answer, {"--columns", "angle,energy"});
  EXPECT_EQ(lacking.status, 1);
  EXPECT_THAT(lacking.output, HasSubstr("answer.csv has no column 'energy'"));
  EXPECT_THAT(mark(answer_key, answer, {"--columns", "angel"}).errors, HasSubstr("'angle'"));
  EXPECT_EQ(mark(answer_key, answer, {"--columns", "frame"}).status, 2);
  EXPECT_EQ(mark(answer_key, answer_key, {"--tolerance", "enrgy=1"}).status, 2);
}

TEST(Marking, MissingRowsAreCountedApart) {
  const std::string some = "frame,angle\n1,0.5\n";
  const Outcome outcome = mark(some, answer_key);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("key.csv lacks 2 of the rows"), Not(HasSubstr("differ"))));
  for (const auto& [rows, status] : {std::pair{"first", 0}, {"shared", 0}, {"second", 1}, {"all", 1}})
    EXPECT_EQ(mark(some, answer_key, {"--rows", rows}).status, status) << rows;
  EXPECT_EQ(mark(answer_key, some, {"--rows", "first"}).status, 1);
}

TEST(Marking, TheRowsOfASweepAreMatchedByWhatVaries) {
  const std::string header = "spring,frame,energy,status\n";
  EXPECT_EQ(mark(header + "1,0,5,ok\n2,0,6,ok\n", header + "2,0,6,ok\n1,0,5,ok\n").status, 0);
}

TEST(Marking, EachColumnHasItsOwnToleranceAndSummary) {
  const std::string answer = "frame,angle,energy\n0,1.25,1003\n1,0.5,2004\n2,0,4000\n";
  EXPECT_EQ(mark(answer_key, answer, {"--tolerance", "angle=0.25", "--relative", "0.003"}).status, 0);
  EXPECT_EQ(mark(answer_key, answer, {"--tolerance", "energy=4", "--tolerance", "0.25"}).status, 0);
  EXPECT_EQ(mark(answer_key, answer, {"--tolerance", "energy=4"}).status, 1);

  const Outcome outcome =
      mark(answer_key, answer, {"--tolerance", "angle=0.25", "--relative", "energy=0.0025", "--json"});
  EXPECT_EQ(outcome.status, 1);
  const auto report = nlohmann::json::parse(outcome.output);
  EXPECT_EQ(report["pass"], false);
  EXPECT_EQ(report["compared"], 3);
  EXPECT_EQ(report["columns"][0]["differing"], 0);
  const auto& energy = report["columns"][1];
  EXPECT_EQ(energy["differing"], 1);  // 3 in 1000, but not 4 in 2000
  EXPECT_EQ(energy["largest"], 4);
  EXPECT_EQ(energy["largest_at"], "frame 1");
  EXPECT_DOUBLE_EQ(energy["rms"], std::sqrt(25.0 / 3));
}

TEST(Marking, FoldersTakeTheSameOptions) {
  const TemporaryFolder folder;
  folder.write("a/0001.obj", "v 100 0 0\n");
  folder.write("b/0000.obj", "v 0 0 0\n");
  folder.write("b/0001.obj", "v 101 0 0\n");
  const auto status = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"compare", folder / "a", folder / "b"});
    return run_kinelab(options).status;
  };
  EXPECT_EQ(status({"--relative", "0.02"}), 1);
  EXPECT_EQ(status({"--rows", "first"}), 1);
  EXPECT_EQ(status({"--relative", "0.02", "--rows", "first"}), 0);
  EXPECT_EQ(status({"--columns", "x"}), 2);
}

}  // namespace
}  // namespace kinelab::app
