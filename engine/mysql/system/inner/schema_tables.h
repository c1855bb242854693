// Databases and tables as `information_schema` describes them, in MySQL 8's words.
#pragma once

#include "engine/mysql/system/system.h"

namespace fernbench::mysql::system {

/// One of the tables of `information_schema`, as another of them describes it.
struct SystemView {
    std::string name;
    std::vector<ResultColumn> columns;
};

/// What is to be described.
struct Subjects {
    std::vector<SystemView> views;
    std::vector<TableInfoPtr> tables;
};

MemoryTable schemataTable(const Catalog& catalog);
MemoryTable tablesTable(const Subjects& subjects, const Catalog& catalog);
MemoryTable columnsTable(const Subjects& subjects);
MemoryTable statisticsTable(const Subjects& subjects, const Catalog& catalog);
MemoryTable keyColumnsTable(const Subjects& subjects);
MemoryTable constraintsTable(const Subjects& subjects);

} // namespace fernbench::mysql::system
