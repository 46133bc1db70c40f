#include "tests/app/x_client.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

namespace kinelab::test {

namespace {

using Connection = std::unique_ptr<Display, decltype(&XCloseDisplay)>;

Connection connect_to(const std::string& display) {
  Connection connection(XOpenDisplay(display.c_str()), XCloseDisplay);
  if (!connection) throw std::runtime_error("cannot connect to the screen " + display);
  return connection;
}

std::string uri_of(const std::string& path) {
  std::string uri = "file://";
  for (const unsigned char c : path)
    uri +=
        std::isalnum(c) != 0 || c == '/' ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  return uri;
}

XEvent next_event_of_type(Display* display, int type) {
  XEvent event{};
  while (event.type != type) XNextEvent(display, &event);
  return event;
}

}  // namespace

// The source's side of the XDND protocol, version 5.
void drop_file(const std::string& display, unsigned long window, const std::string& path) {
  const Connection connection = connect_to(display);
  Display* const x = connection.get();
  const auto atom = [x](const char* name) { return XInternAtom(x, name, False); };
  const Window source = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, 1, 1, 0, 0, 0);
  const auto send = [&](const char* message, std::array<unsigned long, 5> data) {
    XEvent event{
        .xclient = {.type = ClientMessage, .window = window, .message_type = atom(message), .format = 32}};
    std::ranges::copy(data, event.xclient.data.l);
    XSendEvent(x, window, False, NoEventMask, &event);
  };
  XSetSelectionOwner(x, atom("XdndSelection"), source, CurrentTime);
  send("XdndEnter", {source, 5 << 24, atom("text/uri-list")});
  send("XdndDrop", {source, 0, CurrentTime});

  const XSelectionRequestEvent request = next_event_of_type(x, SelectionRequest).xselectionrequest;
  const std::string list = uri_of(path) + "\r\n";
  XChangeProperty(x, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(list.data()), static_cast<int>(list.size()));
  XEvent answer{.xselection = {.type = SelectionNotify,
                               .requestor = request.requestor,
                               .selection = request.selection,
                               .target = request.target,
                               .property = request.property,
                               .time = request.time}};
  XSendEvent(x, request.requestor, False, NoEventMask, &answer);
  next_event_of_type(x, ClientMessage);  // XdndFinished
}

sim::Image picture_of(const std::string& display, unsigned long window) {
  const Connection connection = connect_to(display);
  XWindowAttributes size{};
  XGetWindowAttributes(connection.get(), window, &size);
  XImage* const shown =
      XGetImage(connection.get(), window, 0, 0, size.width, size.height, AllPlanes, ZPixmap);
  sim::Image image(size.width, size.height, 3);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const unsigned long pixel = XGetPixel(shown, x, y);
      for (int c = 0; c < 3; ++c) image.bytes[image.offset(x, y) + c] = pixel >> (16 - 8 * c) & 0xff;
    }
  }
  XDestroyImage(shown);
  return image;
}

}  // namespace kinelab::test
