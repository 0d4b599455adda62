#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "headrace/expression.h"

// Tables described as data rather than by CREATE TABLE. Nothing is checked until a table is made from them.
namespace headrace::inline api {

using Options = std::map<std::string, std::string>;

struct Schema {
  struct Column {
    std::string name;
    std::optional<DataType> type = {};
    std::optional<Expression> computed = {};
    /// For a metadata column: its key, or empty for the column's name.
    std::optional<std::string> metadata = {};
    bool isVirtual = false;
  };
  struct Watermark {
    std::string column;
    Expression value;
  };

  static Schema newBuilder() { return {}; }
  Schema& column(std::string name, const DataType& type) { return add({std::move(name), type}); }
  Schema& column(std::string name, std::string_view type, Location where = {}) {
    return column(std::move(name), DataTypes::of(type, where));
  }
  /// The older name of `column`.
  Schema& field(std::string name, const DataType& type) { return column(std::move(name), type); }
  Schema& columnByExpression(std::string name, const Expression& value) {
    return add({std::move(name), {}, value});
  }
  Schema& columnByExpression(std::string name, const std::convertible_to<std::string_view> auto& sql,
                             Location where = {}) {
    return columnByExpression(std::move(name), callSql(sql, where));
  }
  Schema& columnByMetadata(std::string name, const DataType& type, std::string key = "",
                           bool isVirtual = false) {
    return add({std::move(name), type, {}, std::move(key), isVirtual});
  }
  Schema& watermark(std::string column, const Expression& value) {
    eventTime = Watermark{std::move(column), value};
    return *this;
  }
  Schema& watermark(std::string column, const std::convertible_to<std::string_view> auto& sql,
                    Location where = {}) {
    return watermark(std::move(column), callSql(sql, where));
  }
  template <std::convertible_to<std::string>... Names>
  Schema& primaryKey(const Names&... names) {
    key = {std::string(names)...};
    return *this;
  }
  Schema& add(Column column) {
    columns.push_back(std::move(column));
    return *this;
  }
  Schema build() const { return *this; }

  std::vector<Column> columns;
  std::optional<Watermark> eventTime;
  std::vector<std::string> key;
};

struct FormatDescriptor {
  static FormatDescriptor forFormat(std::string name) { return {std::move(name), {}}; }
  /// The key is without the format's name: "field-delimiter".
  FormatDescriptor& option(const std::string& key, std::string value) {
    options[key] = std::move(value);
    return *this;
  }
  FormatDescriptor build() const { return *this; }

  std::string name;
  Options options;
};

struct TableDescriptor {
  static TableDescriptor forConnector(std::string name) { return {{{"connector", std::move(name)}}, {}}; }
  TableDescriptor& schema(Schema schema) {
    definition = std::move(schema);
    return *this;
  }
  TableDescriptor& option(const std::string& key, std::string value) {
    options[key] = std::move(value);
    return *this;
  }
  TableDescriptor& format(std::string name) { return option("format", std::move(name)); }
  /// `key` is "format", "key.format" or "value.format".
  TableDescriptor& format(const FormatDescriptor& format, const std::string& key = "format");
  TableDescriptor& partitionedBy(const std::vector<std::string>& keys) {
    partitionKeys.insert(partitionKeys.end(), keys.begin(), keys.end());
    return *this;
  }
  TableDescriptor build() const { return *this; }

  Options options;
  /// A sink may have none, and then has the columns of what is inserted.
  std::optional<Schema> definition;
  std::vector<std::string> partitionKeys = {};
};

// The older descriptors, for TableEnvironment::connect.

struct FileSystem {
  FileSystem& path(std::string path) {
    options["connector.path"] = std::move(path);
    return *this;
  }

  Options options = {{"connector.type", "filesystem"}};
};

struct OlderFormat {
  /// "OVERWRITE" lets a sink replace its file.
  OlderFormat& writeMode(std::string mode) { return option("write-mode", std::move(mode)); }
  OlderFormat& fieldDelimiter(char delimiter) { return option("field-delimiter", {delimiter}); }
  OlderFormat& fieldDelimiter(std::string delimiter) {
    return option("field-delimiter", std::move(delimiter));
  }
  OlderFormat& lineDelimiter(std::string delimiter) { return option("line-delimiter", std::move(delimiter)); }
  OlderFormat& quoteCharacter(char quote) { return option("quote-character", {quote}); }
  OlderFormat& escapeCharacter(char escape) { return option("escape-character", {escape}); }
  OlderFormat& nullLiteral(std::string text) { return option("null-literal", std::move(text)); }
  OlderFormat& allowComments() { return option("allow-comments", "true"); }
  OlderFormat& ignoreParseErrors() { return option("ignore-parse-errors", "true"); }
  OlderFormat& failOnMissingField(bool fail) {
    return option("fail-on-missing-field", fail ? "true" : "false");
  }
  OlderFormat& deriveSchema() { return *this; }
  OlderFormat& option(const std::string& key, std::string value) {
    options["format." + key] = std::move(value);
    return *this;
  }

  Options options;
};

struct Csv : OlderFormat {
  Csv() { option("type", "csv"); }
};
using OldCsv = Csv;

struct Json : OlderFormat {
  Json() { option("type", "json"); }
};

}  // namespace headrace::inline api
