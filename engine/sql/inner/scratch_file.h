// A temporary file, where SQLite keeps its own.
#pragma once

#include "engine/base/bytes.h"
#include "engine/base/result.h"

#include <sqlite3.h>

#include <memory>

namespace fernbench::sql {

/// It is made by the first `append`, and ends with this object.
class ScratchFile {
public:
    std::uint64_t size() const { return size_; }
    Status append(Bytes bytes);
    /// Appends to `out` a part of what was written.
    Status read(std::uint64_t offset, std::uint64_t length, std::string& out) const;

private:
    struct Close {
        void operator()(sqlite3_file* file) const;
    };

    Status open();

    std::unique_ptr<sqlite3_file, Close> file_;
    std::uint64_t size_ = 0;
};

} // namespace fernbench::sql
