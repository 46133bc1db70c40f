#pragma once

#include <memory>
#include <vector>

#include "app/python/interpreter.hpp"

namespace kinelab::python {

// Numbers that NumPy takes over without a copy, through the buffer protocol. So the module is tied to no
// version of NumPy, and an array outlives its simulation.
class Block {
 public:
  // Each item is one Number, or a row of several.
  template <class Number, class Item>
  static Block of(std::vector<Item> items, std::vector<py::ssize_t> shape) {
    items.reserve(1);  // a buffer needs an address even if it is empty
    const auto owner = std::make_shared<std::vector<Item>>(std::move(items));
    Block block;
    block.data_ = {owner, owner->data()};
    block.format_ = py::format_descriptor<Number>::format();
    block.number_size_ = sizeof(Number);
    block.shape_ = std::move(shape);
    return block;
  }

  template <class Number, class Row>
  static Block of_rows(std::vector<Row> rows) {
    static_assert(sizeof(Row) == 3 * sizeof(Number));
    const py::ssize_t count = std::ssize(rows);
    return of<Number>(std::move(rows), {count, 3});
  }

  py::buffer_info buffer() const {
    std::vector<py::ssize_t> strides(shape_.size(), number_size_);
    for (std::size_t i = shape_.size() - 1; i > 0; --i) strides[i - 1] = strides[i] * shape_[i];
    return {data_.get(), number_size_, format_, std::ssize(shape_), shape_, strides};
  }

 private:
  std::shared_ptr<void> data_;
  std::string format_;
  py::ssize_t number_size_ = 0;
  std::vector<py::ssize_t> shape_;
};

}  // namespace kinelab::python
