// A folder for one test, removed afterwards.
#pragma once

#include <filesystem>
#include <string>

namespace fernbench::test {

class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    std::string path() const { return path_; }
    std::string operator/(const std::string& name) const { return path_ / name; }
    /// Returns the file's path.
    std::string write(const std::string& name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

std::string contentsOf(const std::string& path);

} // namespace fernbench::test
