#pragma once

#include "app/window/compare_panel.hpp"
#include "app/window/export_panel.hpp"
#include "app/window/gallery.hpp"
#include "app/window/parameter_panel.hpp"
#include "app/window/plot_panel.hpp"
#include "app/window/preferences.hpp"
#include "app/window/things_panel.hpp"
#include "app/window/viewport.hpp"

namespace kinelab::app {

// Lays the panels out round the scene, and sends each input to where it belongs.
class Interface {
 public:
  Interface(Runner& runner, Preferences& preferences, std::string shader_folder);

  // Takes what the session has to say.
  void collect_news();
  void take(const Input& input);
  // Between the platform's begin_frame() and end_frame().
  void draw(bool at_full_quality);
  void notify(Notice notice);

  const std::string& scene_name() const { return display_.settings->declaration().name; }
  bool is_modified() const { return display_.edit.is_modified; }
  // Unless the user, asked about unsaved changes, thinks better of it.
  void quit();
  bool is_over() const { return is_over_; }
  bool take_screenshot_wish() { return std::exchange(wants_screenshot_, false); }

 private:
  enum class Tab { tune, scenes, compare, exports };

  void press(const std::string& key);
  void open(const std::string& target);
  void new_scene();
  void choose_file();
  Area draw_panels(const Area& window);
  void draw_top_bar(const Area& area);
  void draw_undo_buttons();
  void draw_tabs();
  void draw_sidebar(const Area& area);
  void draw_gallery(const Area& window);
  bool shows_gallery() const { return shows_panels_ && tab_ == Tab::scenes; }
  void draw_overlays(const Area& scene_area);
  void reload_shaders();

  Runner& runner_;
  Preferences& preferences_;
  Display display_;
  Runner::News news_;
  bool has_new_display_ = false;

  Viewport viewport_{runner_};
  ParameterPanel parameters_{runner_};
  ComparePanel compare_{runner_};
  ExportPanel exports_{runner_};
  PlotPanel plots_{runner_};
  Gallery gallery_;
  FileDialog file_dialog_;
  SaveDialogs saving_{runner_};
  AddMenu add_menu_{runner_};
  ThingsPanel things_{runner_, parameters_, add_menu_, saving_};
  Tab tab_ = Tab::tune;
  bool shows_panels_ = true, shows_help_ = false, wants_screenshot_ = false, is_over_ = false;

  Notice notice_;
  Session::Clock::time_point notice_end_;
  std::string shader_folder_, shader_error_;
  FileWatch shader_watch_;
  bool has_loaded_shaders_ = false;
};

}  // namespace kinelab::app
