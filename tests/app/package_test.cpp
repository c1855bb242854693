// The .deb, unpacked far from the checkout, and the check of the layers.
#include "engine/base/text.h"
#include "tests/app/command_line.h"

#include <filesystem>

namespace fernbench::test {
namespace {

using Package = CommandLine;

TEST_F(Package, TheDebHasAllThatTheProgramNeedsAndRunsAnywhere) {
    const std::filesystem::path build = std::filesystem::path(program).parent_path();
    const Outcome packed =
        box.run({FERNBENCH_CPACK, "--config", build / "CPackConfig.cmake", "-B", box.path(), "-D",
                 "CPACK_DEBIAN_FILE_NAME=made.deb", "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=gzip"});
    ASSERT_EQ(packed.end, status(0)) << packed.errors;
    EXPECT_THAT(box.run({"dpkg-deb", "--field", "made.deb", "Depends"}).output,
                AllOf(HasSubstr("libqt6charts6"), HasSubstr("libmysqlcppconn"),
                      HasSubstr("mariadb-server-core"), HasSubstr("qt6-qpa-plugins")));
    ASSERT_EQ(box.run({"dpkg-deb", "--extract", "made.deb", "new root"}).end, status(0));
    const std::string share = box / "new root/usr/share/";
    for (const char* file :
         {"applications/fernbench.desktop", "icons/hicolor/scalable/apps/fernbench.svg",
          "fernbench/profiles/iibench.toml", "doc/fernbench/docs/window.md"}) {
        EXPECT_TRUE(std::filesystem::is_regular_file(share + file)) << file;
    }
    EXPECT_FALSE(std::filesystem::exists(box / "new root/usr/include"));
    EXPECT_THAT(box.run({"zcat", share + "man/man1/fernbench.1.gz"}).output,
                AllOf(HasSubstr(".SS sweep"), HasSubstr(".SS optimize"),
                      HasSubstr("\\fB\\-\\-scratch FOLDER")));

    const std::string installed = box / "new root/usr/bin/fernbench";
    EXPECT_EQ(box.run({installed, "run", "iibench", "--rows=2000", smallRedoLog}).end, status(0));
    EXPECT_EQ(box.run({installed, "export", "last", "--out=report.pdf"}).end, status(0));
    EXPECT_THAT(box.run({"pdftotext", "report.pdf", "-"}).output, HasSubstr("InnoDB"));

    for (const auto& [typed, offered] :
         TextPairs{{"sw", "sweep"},
                   {"export la", "last"},
                   {"export 1 --view cy", "cycles"},
                   {"run iibench-c", "iibench-contest"},
                   {"run x --scr", "--scratch"},
                   {"run x --set ft.checkpoint_i", "ft.checkpoint_interval="},
                   {"run x --target ft,rocksd", "ft,rocksdb"}}) {
        EXPECT_EQ(
            box.run(
                   {"bash", "-c",
                    R"(source "$0"; COMP_WORDS=("$1" $2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _fernbench "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf %s "${COMPREPLY[*]}")",
                    share + "bash-completion/completions/fernbench", installed, typed})
                .output,
            offered);
    }
}

TEST_F(Package, AnIncludeThatGoesUpALayerIsRefused) {
    const std::string script = FERNBENCH_SOURCE "/scripts/layers.py";
    EXPECT_EQ(box.run({"python3", script}).end, status(0));
    for (const auto& [file, header] : TextPairs{{"engine/ft/a.cpp", "\"engine/table/table.h\""},
                                                {"charts/a.h", "\"harness/run/runner.h\""},
                                                {"harness/run/a.cpp", "<QString>"},
                                                {"ui/a.cpp", "\"../app/output.h\""}}) {
        std::filesystem::create_directories(std::filesystem::path(box / file).parent_path());
        box.write(file, "#include " + header + "\n");
        const Outcome outcome = box.run({"python3", script, box.path()});
        EXPECT_EQ(outcome.end, status(1));
        EXPECT_THAT(outcome.errors, HasSubstr(file + ":1:"));
    }
}

} // namespace

} // namespace fernbench::test
