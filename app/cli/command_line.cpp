#include "app/cli/command_line.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>

#include <CLI/CLI.hpp>

#include "app/batch/batch.hpp"
#include "app/cli/list.hpp"
#include "app/cli/options.hpp"
#include "app/compare/compare.hpp"
#include "app/converge/converge.hpp"
#include "app/export/run.hpp"
#include "app/export/sweep.hpp"
#include "app/scene/registry.hpp"
#include "app/scene_file/kinds.hpp"
#include "app/simulation/target.hpp"
#include "app/terminal/interrupt.hpp"
#include "app/terminal/progress.hpp"
#include "app/terminal/streams.hpp"
#include "app/window/window.hpp"
#include "platform/terminal.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

// What the options add up to.
struct Request {
  std::string target = "cloth";
  StartOptions start;
  RunOptions run;
  WindowOptions window;
  std::vector<Variation> variations;
  StudyOptions study;
  BatchOptions batch;
  CompareOptions compare;
  int status = 0;
  // The window's runner and exports have threads of their own, so --threads limits the whole process.
  std::optional<tbb::global_control> thread_limit;

  Recording recording() const {
    Recording result = with_options(resolve_target(target), start);
    require_known_keys(run.presses, result);
    return result;
  }
};

// Such a command line is no mistake in a script that passes the same options to every run.
void warn_of_idle_options(const CLI::App& command, const Request& request) {
  const RunOptions& run = request.run;
  if (command.count("--size") > 0 && !run.wants_drawing() && run.plot.empty())
    warn("--size has no effect without --png, --still, --video or --plot");
  if (command.count("--transparent") > 0 && !run.wants_drawing())
    warn("--transparent has no effect without --png, --still or --video");
  if (request.start.camera && command.get_name() != "open" && !run.wants_drawing())
    warn("--camera has no effect without --png, --still or --video");
  if (run.at && run.still.empty()) warn("--at has no effect without --still");
  if (run.from && !run.still.empty() && !run.wants_frames() && run.at)
    warn("--from has no effect on --still, whose time is that of --at");
  if (run.quality && !run.wants_drawing() && command.get_name() != "open")
    warn("--quality has no effect without --png, --still or --video");
  if (!run.probes.empty() && run.plot.empty()) warn("--probes has no effect without --plot");
  for (const Variation& variation : request.variations) {
    if (std::ranges::count(request.start.assignments, variation.name, &Assignment::name) > 0)
      warn(fmt::format("setting {} has no effect, since --vary gives it its values", variation.name));
  }
}

std::int64_t integer_in(const std::string& text, std::int64_t lowest, std::int64_t highest) {
  return in_range(sim::parse_integer(text), lowest, highest);
}

void add_threads_and_seed(CLI::App& command, Request& request, std::optional<std::uint64_t>& seed) {
  add_option(command, "--threads", "N",
             "Threads to use; 0, the default, is every core. Results never depend on it",
             [&limit = request.thread_limit](const std::string& text) {
               const std::int64_t threads = integer_in(text, 0, 1024);
               limit.reset();
               if (threads > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
             });
  add_option(command, "--seed", "N", "The seed of all that is random", [&seed](const std::string& text) {
    seed = integer_in(text, 0, std::numeric_limits<std::int64_t>::max());
  });
}

void parse_size(const std::string& text, RunOptions& run) {
  const std::string lower = sim::lower_case(text);
  const std::vector<std::string_view> sides = sim::split(lower, 'x');
  if (sides.size() != 2)
    throw sim::InputError(
        fmt::format("it takes WIDTHxHEIGHT, such as 1280x720, not {}", sim::in_quotes(text)));
  const std::int64_t width = sim::parse_integer(sides[0]);
  const std::int64_t height = sim::parse_integer(sides[1]);
  sim::limits::require_image_size(static_cast<double>(width), static_cast<double>(height));
  run.width = static_cast<int>(width);
  run.height = static_cast<int>(height);
}

void add_probes_option(CLI::App& command, const std::string& help, std::vector<std::string>& probes) {
  add_option(command, "--probes", "NAME,...", help, [&](const std::string& text) {
    if (sim::trimmed(text).empty()) throw sim::InputError(needs_value("--probes", "NAME,..."));
    for (const std::string_view probe : sim::split(text, ',')) {
      if (std::ranges::count(probes, probe) == 0) probes.emplace_back(probe);
    }
  });
}

CLI::Option* add_vary_option(CLI::App& command, Request& request) {
  return add_option(command, "--vary", "NAME=A,B,...",
                    "A parameter's values; repeatable. Split lists with semicolons",
                    [&](const std::string& text) { request.variations.push_back(parse_variation(text)); });
}

// With the options that say how the scene starts.
CLI::App& add_target_command(CLI::App& app, const std::string& name, const std::string& help,
                             Request& request) {
  CLI::App& command = *app.add_subcommand(name, help);
  command
      .add_option("TARGET", request.target,
                  "A scene's name, or a file: a .toml scene or recording, a script, .amc, .asf, .bvh, .gltf, "
                  ".glb, .vrm or .obj")
      ->type_name("")
      ->required(name != "open");
  add_option(
      command, "--set", "NAME=VALUE", "Set a parameter; repeatable. 'kinelab list SCENE' shows them",
      [&](const std::string& text) { request.start.assignments.push_back(parse_assignment(text, "--set")); });
  for (const auto& [option, parameter] : {std::pair{"--dt", "dt"},
                                          {"--force", "force"},
                                          {"--force-steps", "force_steps"},
                                          {"--friction", "friction"}}) {
    add_option(command, option, "VALUE", fmt::format("Short for --set {}=VALUE", parameter),
               [&request, name = parameter](const std::string& text) {
                 request.start.assignments.push_back({name, text});
               });
  }
  add_option(command, "--preset", "NAME", "Start from one of the scene's presets",
             [&](const std::string& text) {
               if (!request.start.preset.empty()) warn_of_repeat("--preset", request.start.preset);
               request.start.preset = text;
             });
  return command;
}

// The window cannot skip ahead, so `open` lacks these.
void add_time_options(CLI::App& command, RunOptions& run) {
  const auto seconds = [](const std::string& text) { return in_range(sim::parse_number(text), 0.0, 1e9); };
  add_option(command, "--from", "S", "Start the outputs at this time, in seconds; --frames counts from there",
             [&run, seconds](const std::string& text) { run.from = seconds(text); });
  add_path(command, "--still", "FILE", "Write one picture, as a .png", run.still);
  add_option(command, "--at", "S", "The time of the still, in seconds; by default the last frame's",
             [&run, seconds](const std::string& text) { run.at = seconds(text); });
}

CLI::App& add_scene_command(CLI::App& app, const std::string& name, const std::string& help,
                            Request& request) {
  CLI::App& command = add_target_command(app, name, help, request);
  RunOptions& run = request.run;
  add_option(
      command, "--frames", "N",
      name == "open" ? "Close after N frames" : "Frames 0 to N - 1; a clip's or recording's length, else 240",
      [&](const std::string& text) { run.set_frames(sim::parse_integer(text)); });
  add_option(command, "--fps", "R", "Frames a second; a clip's own rate, else 60",
             [&](const std::string& text) { run.set_fps(sim::parse_number(text)); });
  add_option(command, "--press", "KEY@I", "Press a key just after frame I; repeatable",
             [&](const std::string& text) { run.presses.push_back(parse_press(text)); });
  add_path(command, "--png", "DIR", "Write DIR/0000.png onward", run.png);
  add_path(command, "--video", "FILE", "Write an .mp4, .webm or .gif, through ffmpeg", run.video);
  if (name != "open") add_time_options(command, run);
  add_option(command, "--camera", "VIEW",
             "YAW,PITCH[,ZOOM[,RIGHT,UP]], in degrees from the scene's own view; or scene, last or moves",
             [&](const std::string& text) { request.start.camera = CameraChoice::parse(text); });
  add_option(command, "--size", "WxH", "The size of the pictures and the plot; 1280x720",
             [&](const std::string& text) { parse_size(text, run); });
  command.add_flag("--transparent", run.transparent,
                   "Leave the sky and the ground out of the PNGs, WebM or GIF");
  add_option(command, "--quality", "LEVEL", "Of the drawing: low, medium or full; lower is faster",
             [&](const std::string& text) { run.set_quality(text); });
  add_path(command, "--obj", "DIR", "Write the body as DIR/0000.obj onward", run.obj);
  add_path(command, "--csv", "FILE", "Write the probes, a row a frame; - is standard output", run.csv);
  add_path(command, "--plot", "FILE", "Draw probes against time, as a .png or .svg", run.plot);
  add_probes_option(command, "The probes for --plot; by default those that the window plots", run.probes);
  add_path(command, "--joints", "FILE", "Write frame,joint,x,y,z in world space", run.joints);
  if (name != "sweep")
    add_path(command, "--gltf", "FILE", "Write the characters and bodies, with their motion, as one .glb",
             run.gltf);
  if (name != "sweep")
    add_path(command, "--bvh", "FILE", "Write a motion-capture clip, as warped and edited, as BVH", run.bvh);
  add_threads_and_seed(command, request, request.start.seed);
  return command;
}

void add_scene_commands(CLI::App& app, Request& request) {
  CLI::App& open = add_scene_command(app, "open", "Open the window on a scene or a file", request);
  add_path(open, "--screenshot", "FILE", "Save the whole window as a PNG as it closes",
           request.window.screenshot);
  add_path(open, "--record", "FILE", "Save a .toml recording as the window closes", request.window.recording);
  add_path(open, "--shaders", "DIR", "Take the shaders from this folder, and reload them on save",
           request.window.shaders);
  add_option(open, "--scale", "K", "Scale the panels; by default as the desktop says",
             [&](const std::string& text) {
               request.window.scale = static_cast<float>(in_range(sim::parse_number(text), 0.5, 4.0));
             });
  open.callback([&] {
    warn_of_idle_options(open, request);
    if (request.run.frames) warn_of_late_presses(request.run.presses, *request.run.frames + 1);
    open_window(request.recording(), request.run, request.window);
  });

  CLI::App& run =
      add_scene_command(app, "run", "Run a scene or a file with no window, and write its outputs", request);
  run.callback([&] {
    warn_of_idle_options(run, request);
    run_command(request.recording(), request.run);
  });

  CLI::App& sweep = add_scene_command(
      app, "sweep", "Run every combination of some values into one CSV and one grid", request);
  add_vary_option(sweep, request)->required();
  sweep.callback([&] {
    warn_of_idle_options(sweep, request);
    sweep_command(request.recording(), request.variations, request.run);
  });
}

void add_converge_command(CLI::App& app, Request& request) {
  CLI::App& command = add_target_command(
      app, "converge", "Halve the step again and again, and print each method's measured order", request);
  StudyOptions& study = request.study;
  RunOptions& run = request.run;
  add_vary_option(command, request);
  add_option(command, "--duration", "S", "The seconds over which the error is taken; 1",
             [&](const std::string& text) { study.set_duration(sim::parse_number(text)); });
  add_option(command, "--levels", "N", "Runs for each method, each with half the step of the one before; 5",
             [&](const std::string& text) { study.set_levels(sim::parse_integer(text)); });
  add_option(command, "--reference", "WHICH",
             "exact, or finer for a much finer run; auto takes the exact solution if there is one",
             [&](const std::string& text) { study.set_reference(text); });
  add_probes_option(command, "The probes to judge by; else the scene's own choice, or the positions",
                    study.probes);
  add_path(command, "--plot", "FILE", "Draw error against step and against cost, as a .png or .svg",
           run.plot);
  add_option(command, "--size", "WxH", "The size of the plot; 1280x720",
             [&](const std::string& text) { parse_size(text, run); });
  add_path(command, "--csv", "FILE", "Write method,step,error,cost,order; - is standard output", run.csv);
  add_threads_and_seed(command, request, request.start.seed);
  command.callback([&] {
    if (command.count("--size") > 0 && run.plot.empty()) warn("--size has no effect without --plot");
    converge_command(request.recording(), request.variations, study,
                     {run.plot, run.csv, run.width, run.height});
  });
}

void add_batch_commands(CLI::App& app, Request& request) {
  BatchOptions& batch = request.batch;
  const auto add = [&](const std::string& name, const std::string& help,
                       void (*run_script)(const BatchOptions&)) {
    CLI::App* command = app.add_subcommand(name, help);
    command->add_option("FILE", batch.script, "The script")->type_name("")->required();
    add_path(*command, "--out", "DIR", "The folder for the frames; the current one by default", batch.folder);
    add_path(*command, "--video", "FILE", "Also write an .mp4, .webm or .gif, through ffmpeg", batch.video);
    add_threads_and_seed(*command, request, batch.seed);
    return command->callback([&batch, run_script] { run_script(batch); });
  };
  add("bones", "Draw the frames of a bones script", run_bones_script);
  add_path(*add("fluid", "Draw the frames of a fluid script", run_fluid_script), "--csv", "FILE",
           "Write the probes, a row an image", batch.csv);
  add("springs", "Write the scene files of a springs script", run_springs_script)
      ->add_flag("--png", batch.png, "Also draw each frame");
}

// T is for every column, and NAME=T for one.
void add_tolerance(CLI::App& command, const std::string& name, const std::string& help,
                   double Tolerance::*part, CompareOptions& options) {
  add_option(command, name, "[COLUMN=]T", help, [&options, part](const std::string& text) {
    const std::size_t equals = text.rfind('=');
    const double value = in_range(sim::parse_number(text.substr(equals + 1)), 0.0, 1e300);
    if (equals == std::string::npos) {
      options.tolerance.*part = value;
    } else {
      options.column_tolerances.push_back({std::string(sim::trimmed(text.substr(0, equals))), part, value});
    }
  });
}

void add_compare_command(CLI::App& app, Request& request) {
  CompareOptions& options = request.compare;
  CLI::App& command = *app.add_subcommand(
      "compare", "Compare two folders of frames or two CSV files; exit with 1 if they differ");
  command
      .add_option("A", options.first, "The reference: a folder of .png, .obj or .txt frames, or a CSV file")
      ->type_name("")
      ->required();
  command.add_option("B", options.second, "Another of the same kind")->type_name("")->required();
  add_tolerance(command, "--tolerance",
                "The difference allowed in a number, or in a colour channel of 0 to 255; 0",
                &Tolerance::absolute, options);
  add_tolerance(command, "--relative", "A share of A's number that is allowed besides; 0",
                &Tolerance::relative, options);
  add_option(command, "--columns", "NAME,...", "Compare just these columns, which both tables must have",
             [&](const std::string& text) {
               if (sim::trimmed(text).empty()) throw sim::InputError(needs_value("--columns", "NAME,..."));
               for (const std::string_view name : sim::split(text, ',')) options.columns.emplace_back(name);
             });
  add_option(command, "--rows", "WHICH",
             "The rows or frames that both must have: all, first (A's), second (B's) or shared",
             [&](const std::string& text) {
               if (text != "all" && text != "first" && text != "second" && text != "shared")
                 throw sim::InputError("it takes all, first, second or shared, not " + sim::in_quotes(text));
               options.needs_all = {text == "all" || text == "first", text == "all" || text == "second"};
             });
  command.add_flag("--json", options.json, "Print the report as JSON");
  add_option(command, "--pixels", "SHARE", "The share of an image's pixels that may differ by more; 0",
             [&](const std::string& text) { options.pixels = in_range(sim::parse_number(text), 0.0, 1.0); });
  add_path(command, "--out", "DIR", "The folder for images of the differences; 'differences'",
           options.folder);
  command.callback([&] {
    for (const char* option : {"--pixels", "--out"}) {
      if (command.count(option) > 0) options.picture_options.emplace_back(option);
    }
    request.status = compare_command(options) ? 0 : 1;
  });
}

void add_list_command(CLI::App& app, Request& request) {
  CLI::App* command =
      app.add_subcommand("list", "List the scenes, or one scene's parameters, keys and probes");
  const CLI::Option* target =
      command->add_option("SCENE", request.target, "A scene's name, or a file")->type_name("");
  CLI::Option* json = command->add_flag("--json")->description("As JSON");
  const CLI::Option* markdown =
      command->add_flag("--markdown")->description("As a page of the manual")->excludes(json);
  const CLI::Option* keys = command->add_flag("--file-keys")
                                ->description("The tables and keys of a scene file, as a part of the manual")
                                ->excludes("SCENE", "--json", "--markdown");
  command->callback([=, &request] {
    if (*keys) return print(kinds_markdown());
    std::optional<Simulation> opened;  // a file may add parameters
    const Declaration* scene = nullptr;
    if (*target) {
      const Recording recording = request.recording();
      scene = &opened.emplace(recording.type(), recording.assignments).declaration();
    }
    print(*json       ? scenes_json(scene)
          : *markdown ? scenes_markdown(scene)
          : scene     ? scene_details(*scene)
                      : scenes_overview());
  });
}

// For the first word that is no command or option, such as a misspelt one.
std::string explain_extra(CLI::App& app) {
  const std::string word = app.remaining(true).front();
  std::vector<std::string> known;
  if (app.get_subcommands().empty()) {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
    return fmt::format("there is no command {}{} To open a scene or a file, use 'kinelab open TARGET'",
                       sim::in_quotes(word), sim::suggestion(word, known));
  }
  CLI::App& command = *app.get_subcommands().front();
  for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
  return fmt::format("'kinelab {}' does not take {}{}", command.get_name(), sim::in_quotes(word),
                     word.starts_with('-') ? sim::suggestion(word, known) : "; see its --help");
}

int fail(int status, std::string_view message) {
  tell(fmt::format("kinelab: {}\n", message));
  return status;
}

}  // namespace

int run_command_line(int count, const char* const* arguments) {
  platform::prepare_standard_streams();
  catch_interrupts();
  Request request;
  CLI::App app("A real-time workbench for computer animation. With no command it opens the cloth scene.",
               "kinelab");
  app.set_version_flag("--version", "kinelab " KINELAB_VERSION);
  app.require_subcommand(0, 1);
  add_scene_commands(app, request);
  add_converge_command(app, request);
  add_batch_commands(app, request);
  add_compare_command(app, request);
  add_list_command(app, request);
  try {
    app.parse(count, arguments);
    if (app.get_subcommands().empty()) open_window(request.recording(), request.run, request.window);
    return request.status;
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ExtrasError&) {
    return fail(2, explain_extra(app));
  } catch (const CLI::ParseError& error) {
    const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
    const CLI::Option* last = command.get_option_no_throw(arguments[count - 1]);
    if (error.get_name() == "ArgumentMismatch" && last != nullptr && last->get_expected_min() > 0)
      return fail(2, needs_value(last->get_name(), last->get_type_name()));
    return fail(2, fmt::format("{}; see --help", error.what()));
  } catch (const sim::InputError& error) {
    return fail(2, error.what());
  } catch (const Interrupted& error) {
    return fail(1, error.what() + aftermath());
  } catch (const std::system_error& error) {
    // A reader that has seen enough, as `head` has, is worth a word only if another output is cut short.
    if (error.code() != std::errc::broken_pipe) return fail(1, error.what());
    return aftermath().empty() ? 1 : fail(1, error.what() + aftermath());
  } catch (const std::bad_alloc&) {
    return fail(1, "out of memory; make the scene or the picture smaller");
  } catch (const std::exception& error) {
    return fail(1, error.what());
  }
}

}  // namespace kinelab::app
