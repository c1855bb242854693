// Starts Qt, for the window and for exports.
#pragma once

#include <QApplication>

#include <array>
#include <clocale>
#include <string>

namespace fernbench::app {

/// Qt sees none of the command line, which is ours alone.
class Application {
public:
    Application() : application_(count_, words_.data()) {
        std::setlocale(LC_NUMERIC, "C"); // Qt has just set the user's, and our formats use a point.
    }

private:
    int count_ = 1;
    std::string name_ = "fernbench";
    std::array<char*, 2> words_{name_.data(), nullptr};
    QApplication application_;
};

} // namespace fernbench::app
