#include "app/converge/order.hpp"
#include "app/simulation/custom_integrator.hpp"
#include "app/workbench/session.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;

constexpr double diverged_run = std::numeric_limits<double>::quiet_NaN();

Order order_of(const std::vector<double>& errors, double floor = 0) { return order_from(errors, floor); }

TEST(Converge, TheOrderIsTheSlopeBetweenTheWildStepsAndRounding) {
  EXPECT_NEAR(order_of({diverged_run, 90, 64e-3, 8e-3, 1e-3, 7e-4, 7e-4, 7e-4}).value, 3, 1e-12);
  EXPECT_EQ(order_of({4, 2, 1}).remark, "");
}

TEST(Converge, ADoubtfulOrderSaysWhy) {
  const auto is_unknown = [](const char* why) {
    return AllOf(testing::Field(&Order::value, testing::IsNan()),
                 testing::Field(&Order::remark, HasSubstr(why)));
  };
  EXPECT_THAT(order_of({diverged_run, diverged_run, 2, 1}), is_unknown("diverged"));
  EXPECT_THAT(order_of({1, 0.1, 0.3, 0.01, 0.02}), is_unknown("no line"));
  EXPECT_THAT(order_of({1, 2, 4}), is_unknown("does not fall"));
  EXPECT_THAT(order_of({4, 2, 1}, 3), is_unknown("rounding"));
  EXPECT_NEAR(order_of({16, 1, 0.5}, 0.6).value, 4, 1e-12);
  EXPECT_THAT(order_of({16, 1, 0.5}, 0.6).remark, HasSubstr("only two runs"));
  EXPECT_EQ(order_of({1, 1, 1}).value, 0);
}

TEST(Converge, FindsTheTextbooksOrdersAndSaysAgainstWhat) {
  const TemporaryFolder folder;
  const std::string csv = folder / "orders.csv", plot = folder / "orders.svg";
  const Outcome exact = run_kinelab(
      {"converge", "pendulum", "--vary", "integrator=euler,verlet,rk4", "--csv", csv, "--plot", plot});
  EXPECT_THAT(exact.output,
              AllOf(HasSubstr("against the exact solution"), HasSubstr("explicit-euler: order 1.00"),
                    HasSubstr("verlet: order 2.00"), HasSubstr("rk4: order 4.00")));
  EXPECT_THAT(sim::read_file(plot),
              AllOf(HasSubstr("rk4 (order 4.0)"), HasSubstr("step (s)"), HasSubstr("cost (")));
  const std::vector<double> costs = column(read_table(csv), "cost");
  ASSERT_EQ(costs.size(), 15);
  EXPECT_EQ(costs.back(), 4 * 60 * 16);  // four slopes in each of 16 substeps

  const Outcome finer =
      run_kinelab({"converge", "pendulum", "--set", "integrator=midpoint", "--reference", "finer"});
  EXPECT_THAT(finer.output, AllOf(HasSubstr("against a much finer run"), HasSubstr("midpoint: order 2.00")));
  const Outcome file = run_kinelab({"converge", "coupled-oscillators", "--vary", "integrator=verlet"});
  EXPECT_THAT(file.output, AllOf(HasSubstr("against the exact solution"), HasSubstr("verlet: order 2.0")));
}

TEST(Converge, RefusesWhatItCannotMeasure) {
  const TemporaryFolder folder;
  const std::string recording = folder.write(
      "a.toml", "version = 1\nscene = 'pendulum'\nevents = [{step = 3, set = {substeps = '2'}}]");
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{recording}, "changes substeps at step 3"},
      {{"mocap"}, "no step to shorten"},
      {{"fluid"}, "name some probes"},
      {{"rope", "--reference", "exact"}, "no exact solution"},
      {{"pendulum", "--probes", "thet"}, "did you mean 'theta'"},
      {{"pendulum", "--levels", "2"}, "from 3 to 12"},
      {{"pendulum", "--duration", "0"}, "above 0"},
      {{"pendulum", "--vary", "integrator=rk4,rk5"}, "'rk5'"},
      {{"pendulum", "--plot", "orders.pdf"}, ".svg"}};
  for (auto [arguments, cause] : cases) {
    arguments.insert(arguments.begin(), "converge");
    const Outcome outcome = run_kinelab(arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
    EXPECT_EQ(outcome.output, "");
  }
}

// Taylor's series to second order, which is exact under a constant force.
struct Taylor : sim::CustomIntegrator {
  std::string name() const override { return "taylor"; }
  void step(const Acceleration& acceleration, State state, double h) const override {
    std::vector<double> a(state.x.size());
    acceleration(state.x, state.v, a);
    for (std::size_t i = 0; i < a.size(); ++i) {
      state.x[i] += h * (state.v[i] + h / 2 * a[i]);
      state.v[i] += h * a[i];
    }
  }
};

TEST(CustomIntegrator, StaysThroughASweepAndARestartButCannotBeSaved) {
  Recording start{"rope",
                  {{"pinned", ""}, {"drag", "0"}, {"spring", "0"}, {"damper", "0"}, {"substeps", "1"}}};
  start_with_integrator(start, std::make_shared<Taylor>());
  Workbench bench(start);
  bench.sweep({"integrator", {"taylor", "explicit-euler"}});
  bench.apply(Restart{});
  go_to(bench, 0.5);
  const auto fall = [&](std::size_t run) {
    return 1.3 - body_of(bench.runs()[run].simulation()).vertices[3].y;
  };
  EXPECT_NEAR(fall(0), 9.81 * 0.5 * 0.5 / 2, 1e-5);
  EXPECT_NEAR(fall(1), 9.81 * 0.5 * (0.5 - 1 / 60.0) / 2, 1e-5);

  const TemporaryFolder folder;
  EXPECT_THROW(save_recording(bench.runs()[0].recording(), folder / "run.toml"), sim::InputError);
}

}  // namespace
}  // namespace kinelab::app
