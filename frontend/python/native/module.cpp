// The C++ API as the module headrace._native, which headrace/_native.pyi describes. Planning keeps the GIL,
// since an environment is for one thread at a time. Whatever waits for a job releases it, because the job's
// threads take it to call a sink.

#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cstdio>

#include "frontend/python/native/values.h"
#include "headrace/command_line.h"
#include "headrace/environment.h"

namespace headrace::python {
namespace {

using Text = const std::string&;
using Waits = nb::call_guard<Unlocked>;
using NamedTypes = std::vector<std::pair<std::string, DataType>>;

// Binds a method whose last parameter is the Location, given the types of those before it.
#define HEADRACE_LOCATED(Class, method, ...) \
  located<Class __VA_OPT__(, ) __VA_ARGS__>([](auto& self, auto&&... more) { return self.method(more...); })

template <class Class, class... Arguments>
auto located(auto call) {
  return
      [call](const Class& self, const Arguments&... arguments) { return call(self, arguments..., caller()); };
}

NamedTypes pairs(const std::vector<Field>& fields) {
  NamedTypes result;
  for (const Field& field : fields) result.emplace_back(field.name, field.type);
  return result;
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* name, std::string_view report) {
    const nb::object type = nb::module_::import_("headrace.util.exceptions").attr(name);
    PyErr_SetObject(type.ptr(), toPython(report).ptr());
  };
  const auto refuse = [&](const char* name, std::string_view report) {
    const bool unbuilt = report.substr(0, report.find('\n')).ends_with("is not supported yet");
    raise(unbuilt ? "NotSupportedYet" : name, report);
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const SqlParserException& fault) {
    refuse("SqlParserException", fault.what());
  } catch (const ValidationException& fault) {
    refuse("ValidationException", fault.what());
  } catch (const JobCancellationException& fault) {
    raise("JobCancellationException", fault.what());
  } catch (const JobExecutionException& fault) {
    raise("JobExecutionException", fault.what());
  } catch (const TableException& fault) {
    raise("TableException", fault.what());
  }
}

void bindTypes(nb::module_& module) {
  nb::enum_<TypeRoot> roots(module, "Root");
  uint8_t root = 0;
  for (const char* name :
       {"Null",           "Boolean", "TinyInt", "SmallInt",  "Int",          "BigInt",
        "Float",          "Double",  "Decimal", "Char",      "VarChar",      "Binary",
        "VarBinary",      "Date",    "Time",    "Timestamp", "TimestampLtz", "IntervalMonths",
        "IntervalMillis", "Array",   "Map",     "Multiset",  "Row"}) {
    roots.value(name, static_cast<TypeRoot>(root++));
  }

  nb::class_<DataType>(module, "DataType")
      .def_static("parse", [](Text sql) { return DataTypes::of(sql, caller()); })
      .def_static("plain", [](TypeRoot root, int32_t precision,
                              int32_t scale) { return DataType(root, precision, scale, caller()); })
      .def_static("composite",
                  [](TypeRoot root, const NamedTypes& parts) {
                    std::vector<Field> fields;
                    for (const auto& [name, type] : parts) fields.push_back({name, type});
                    return DataType(root, fields, caller());
                  })
      .def_prop_ro("root", &DataType::root)
      .def_prop_ro("precision", &DataType::precision)
      .def_prop_ro("scale", &DataType::scale)
      .def_prop_ro("nullable", &DataType::isNullable)
      .def_prop_ro("fields", [](const DataType& type) { return pairs(type.fields()); })
      .def("with_nullable",
           [](const DataType& type, bool on) { return on ? type.nullable() : type.notNull(); })
      .def("__eq__", &DataType::operator==)
      .def("__str__", &DataType::toString);

  nb::class_<ResolvedSchema>(module, "ResolvedSchema")
      .def_prop_ro("columns", [](const ResolvedSchema& schema) { return pairs(schema.columns); })
      .def("__str__", &ResolvedSchema::toString);
}

void bindExpressions(nb::module_& module) {
  nb::class_<Expression>(module, "Expression")
      .def_static("column", [](Text name) { return col(name, caller()); })
      .def_static("sql", [](Text sql) { return callSql(sql, caller()); })
      .def_static("keyword", [](Text word) { return Expression(Keyword{word}, caller()); })
      .def_static("call",
                  [](Text name, const Expressions& operands) { return call(name, operands, caller()); })
      .def_static(
          "literal",
          [](nb::handle object, const DataType& type, bool declared) {
            const Value value = fromPython(nb::make_tuple(object), type).front();
            return declared ? lit(value, type, caller()) : lit(value, caller());
          },
          nb::arg().none(), nb::arg(), nb::arg())
      .def("alias", HEADRACE_LOCATED(Expression, as, std::string))
      .def("cast", HEADRACE_LOCATED(Expression, cast, DataType))
      .def("try_cast", HEADRACE_LOCATED(Expression, tryCast, DataType))
      .def("get", HEADRACE_LOCATED(Expression, get, std::string))
      .def("distinct", HEADRACE_LOCATED(Expression, distinct))
      .def("over", HEADRACE_LOCATED(Expression, over, Expression))
      .def("asc", &Expression::asc)
      .def("desc", &Expression::desc)
      .def("in_table", HEADRACE_LOCATED(Expression, in, Table))
      .def("invoke", HEADRACE_LOCATED(Expression, invoke, std::string, Expressions));

  module.def("builtin_functions", [] {
    nb::list list;
    for (const FunctionInfo& function : builtinFunctions()) {
      const auto most = function.most == SIZE_MAX ? std::nullopt : std::optional(function.most);
      list.append(nb::make_tuple(function.name, function.fewest, most, function.methodOnly));
    }
    return list;
  });
}

void bindDescriptors(nb::module_& module) {
  nb::class_<Schema>(module, "Schema")
      .def(nb::init())
      .def("column", [](Schema& schema, Text name, const DataType& type) { schema.column(name, type); })
      .def("computed",
           [](Schema& schema, Text name, const Expression& value) { schema.columnByExpression(name, value); })
      .def("metadata", [](Schema& schema, Text name, const DataType& type, Text key,
                          bool isVirtual) { schema.columnByMetadata(name, type, key, isVirtual); })
      .def("watermark",
           [](Schema& schema, Text name, const Expression& value) { schema.watermark(name, value); })
      .def_rw("key", &Schema::key)
      .def_prop_ro("empty",
                   [](const Schema& schema) {
                     return schema.columns.empty() && !schema.eventTime && schema.key.empty();
                   })
      .def("build", &Schema::build);

  nb::class_<TableDescriptor>(module, "TableDescriptor")
      .def(nb::new_(&TableDescriptor::forConnector))
      .def("option", [](TableDescriptor& table, Text key, Text value) { table.option(key, value); })
      .def("format", [](TableDescriptor& table, Text name, const Options& options,
                        Text key) { table.format({name, options}, key); })
      .def_ro("options", &TableDescriptor::options)
      .def_rw("schema", &TableDescriptor::definition)
      .def_rw("partition_keys", &TableDescriptor::partitionKeys)
      .def("build", &TableDescriptor::build);
}

nb::object nextWithin(const RowIterator& rows, int64_t millis) {
  const auto wait = [&] {
    const Unlocked unlocked;
    return rows.readyWithin(millis);
  };
  if (!rows.readyWithin(0) && !wait()) return nb::none();
  const Row* row = rows.next();
  if (row == nullptr) throw nb::stop_iteration();
  return toPython(*row);
}

void print(const TableResult& result, nb::handle write) {
  result.print([&](std::string_view lines) {
    const Locked locked;
    callPython(write, nb::make_tuple(toPython(lines)));
  });
}

void bindResults(nb::module_& module) {
  nb::class_<JobClient>(module, "Job")
      .def("wait_for", &JobClient::awaitFor, Waits())
      .def("__eq__",
           [](const JobClient& job, const JobClient& other) { return job.state() == other.state(); })
      .def("cancel", &JobClient::cancel, Waits());
  module.def("unfinished_jobs", unfinishedJobs, Waits());

  nb::class_<RowIterator>(module, "Rows")
      .def("next_within", nextWithin)
      .def("close", &RowIterator::close, Waits());

  nb::class_<TableResult>(module, "Result")
      .def("job", &TableResult::getJobClient)
      .def("wait_for", &TableResult::awaitFor, Waits())
      .def("schema", &TableResult::getResolvedSchema)
      .def("collect", &TableResult::collect)
      .def("print", print, Waits());
}

void addSink(const DataStream& stream, std::function<void(nb::handle)> sink, bool asText) {
  const auto write = [sink = std::move(sink), asText](std::span<const Row> rows) {
    const Locked locked;
    nb::list batch;
    for (const Row& row : rows) {
      Row texts{.kind = row.kind};
      if (asText) {
        for (const Value& value : row.values) texts.values.emplace_back(value.toString());
      }
      batch.append(toPython(asText ? texts : row));
    }
    sink(batch);
  };
  stream.addBatchSink(write, caller());
}

void bindTables(nb::module_& module) {
  nb::enum_<Explain>(module, "Explain")
      .value("Ir", Explain::Ir)
      .value("Optimized", Explain::Optimized)
      .value("Stages", Explain::Stages)
      .value("Llvm", Explain::Llvm)
      .value("Asm", Explain::Asm);

  nb::class_<Table>(module, "Table")
      .def("schema", &Table::getResolvedSchema)
      .def("name", &Table::toString)
      .def("select", HEADRACE_LOCATED(Table, select, Expressions))
      .def("filter", HEADRACE_LOCATED(Table, filter, Expression))
      .def("group_by", HEADRACE_LOCATED(Table, groupBy, Expressions))
      .def("window", [](const Table& table, const Expression& window) { return table.window({window}); })
      .def("over_window", HEADRACE_LOCATED(Table, overWindow, std::vector<OverWindow>))
      .def("distinct", HEADRACE_LOCATED(Table, distinct))
      .def("alias", HEADRACE_LOCATED(Table, as, std::vector<std::string>))
      .def("add_columns", HEADRACE_LOCATED(Table, addColumns, Expressions))
      .def("add_or_replace_columns", HEADRACE_LOCATED(Table, addOrReplaceColumns, Expressions))
      .def("rename_columns", HEADRACE_LOCATED(Table, renameColumns, Expressions))
      .def("drop_columns", HEADRACE_LOCATED(Table, dropColumns, Expressions))
      .def("join", HEADRACE_LOCATED(Table, join, Table, Expression))
      .def("left_outer_join", HEADRACE_LOCATED(Table, leftOuterJoin, Table, Expression))
      .def("right_outer_join", HEADRACE_LOCATED(Table, rightOuterJoin, Table, Expression))
      .def("full_outer_join", HEADRACE_LOCATED(Table, fullOuterJoin, Table, Expression))
      .def("intersect", HEADRACE_LOCATED(Table, intersect, Table))
      .def("intersect_all", HEADRACE_LOCATED(Table, intersectAll, Table))
      .def("minus", HEADRACE_LOCATED(Table, minus, Table))
      .def("minus_all", HEADRACE_LOCATED(Table, minusAll, Table))
      .def("order_by", HEADRACE_LOCATED(Table, orderBy, Expressions))
      .def("union_all", HEADRACE_LOCATED(Table, unionAll, Table))
      .def("union_distinct", HEADRACE_LOCATED(Table, unionDistinct, Table))
      .def("offset", HEADRACE_LOCATED(Table, offset, int64_t))
      .def("fetch", HEADRACE_LOCATED(Table, fetch, int64_t))
      .def("insert_into", HEADRACE_LOCATED(Table, insertInto, std::string, bool))
      .def("insert_into", HEADRACE_LOCATED(Table, insertInto, TableDescriptor, bool))
      .def("execute", HEADRACE_LOCATED(Table, execute))
      .def("explain", HEADRACE_LOCATED(Table, explain, Explain));

  nb::class_<GroupWindowedTable>(module, "GroupWindowedTable")
      .def("group_by", HEADRACE_LOCATED(GroupWindowedTable, groupBy, Expressions));

  nb::class_<GroupedTable>(module, "GroupedTable")
      .def("select", HEADRACE_LOCATED(GroupedTable, select, Expressions));

  nb::class_<OverWindow>(module, "OverWindow")
      .def_static("partition_by", [](const Expressions& keys) { return Over::partitionBy(keys); })
      .def("order_by", &OverWindow::orderBy)
      .def("preceding", HEADRACE_LOCATED(OverWindow, preceding, Expression))
      .def("following", HEADRACE_LOCATED(OverWindow, following, Expression))
      .def("alias", HEADRACE_LOCATED(OverWindow, as, std::string));

  nb::class_<OverWindowedTable>(module, "OverWindowedTable")
      .def("select", HEADRACE_LOCATED(OverWindowedTable, select, Expressions));

  nb::class_<TablePipeline>(module, "Pipeline")
      .def("execute", HEADRACE_LOCATED(TablePipeline, execute))
      .def("explain", HEADRACE_LOCATED(TablePipeline, explain, Explain));

  nb::class_<StatementSet>(module, "StatementSet")
      .def("add", HEADRACE_LOCATED(StatementSet, add, TablePipeline))
      .def("add_sql", HEADRACE_LOCATED(StatementSet, addInsertSql, std::string))
      .def("attach_as_data_stream", HEADRACE_LOCATED(StatementSet, attachAsDataStream))
      .def("execute", HEADRACE_LOCATED(StatementSet, execute))
      .def("explain", HEADRACE_LOCATED(StatementSet, explain, Explain));

  nb::class_<DataStream>(module, "Stream")
      .def("type", &DataStream::getType)
      .def("add_sink", addSink)
      .def("execute_and_collect", HEADRACE_LOCATED(DataStream, executeAndCollect));
}

void bindStreamEnvironment(nb::module_& module) {
  nb::class_<Configuration>(module, "Configuration")
      .def(nb::init())
      .def("set", HEADRACE_LOCATED(Configuration, set, std::string, std::string))
      .def("add_all", &Configuration::addAll)
      .def("remove", &Configuration::remove)
      .def("get", &Configuration::get)
      .def("get_millis", HEADRACE_LOCATED(Configuration, getMillis, std::string))
      .def("to_dict", &Configuration::toMap);

  using Streams = StreamExecutionEnvironment;
  nb::class_<Streams>(module, "Streams")
      .def_static("create", &Streams::getExecutionEnvironment)
      .def("configuration", &Streams::getConfiguration)
      .def("parallelism", HEADRACE_LOCATED(Streams, getParallelism))
      .def("set_parallelism", HEADRACE_LOCATED(Streams, setParallelism, int))
      .def("set_max_parallelism", HEADRACE_LOCATED(Streams, setMaxParallelism, int))
      .def("from_collection",
           [](const Streams& streams, const nb::list& elements, const DataType& type) {
             return streams.fromCollection(fromPython(elements, type), type, caller());
           })
      .def("execute_async", HEADRACE_LOCATED(Streams, executeAsync, std::string));
}

void bindTableEnvironments(nb::module_& module) {
  constexpr bool kCallerWaits = true;
  using Tables = TableEnvironment;
  nb::class_<Tables>(module, "Tables")
      .def_static("create",
                  [](const Configuration& settings) { return Tables::create({settings, kCallerWaits}); })
      .def("configuration", [](const Tables& tables) { return tables.getConfig().getConfiguration(); })
      .def("execute_sql", HEADRACE_LOCATED(Tables, executeSql, std::string))
      .def("sql_query", HEADRACE_LOCATED(Tables, sqlQuery, std::string))
      .def("explain_sql", HEADRACE_LOCATED(Tables, explainSql, std::string, Explain))
      .def("from_path", HEADRACE_LOCATED(Tables, from, std::string))
      .def("from_descriptor", HEADRACE_LOCATED(Tables, from, TableDescriptor))
      .def("from_values",
           [](const Tables& tables, const nb::list& rows, const DataType& type) {
             return tables.fromValues(fromPython(rows, type), type, caller());
           })
      .def("create_table", HEADRACE_LOCATED(Tables, createTable, std::string, TableDescriptor))
      .def("create_temporary_table",
           HEADRACE_LOCATED(Tables, createTemporaryTable, std::string, TableDescriptor))
      .def("create_temporary_view", HEADRACE_LOCATED(Tables, createTemporaryView, std::string, Table))
      .def("drop_temporary_table", HEADRACE_LOCATED(Tables, dropTemporaryTable, std::string))
      .def("drop_temporary_view", HEADRACE_LOCATED(Tables, dropTemporaryView, std::string))
      .def("list_tables", &Tables::listTables)
      .def("create_statement_set", &Tables::createStatementSet)
      .def("execute_async", HEADRACE_LOCATED(Tables, executeAsync, std::string));

  nb::enum_<ChangelogMode>(module, "ChangelogMode")
      .value("All", ChangelogMode::All)
      .value("Upsert", ChangelogMode::Upsert)
      .value("InsertOnly", ChangelogMode::InsertOnly);

  using StreamTables = StreamTableEnvironment;
  nb::class_<StreamTables, Tables>(module, "StreamTables")
      .def_static("over",
                  [](const StreamExecutionEnvironment& streams, const Configuration& settings) {
                    return StreamTables::create(streams, {settings, kCallerWaits});
                  })
      .def("from_data_stream", HEADRACE_LOCATED(StreamTables, fromDataStream, DataStream))
      .def("from_changelog_stream",
           HEADRACE_LOCATED(StreamTables, fromChangelogStream, DataStream, Schema, ChangelogMode))
      .def("to_data_stream", HEADRACE_LOCATED(StreamTables, toDataStream, Table))
      .def("to_append_stream", HEADRACE_LOCATED(StreamTables, toAppendStream, Table))
      .def("to_retract_stream", HEADRACE_LOCATED(StreamTables, toRetractStream, Table))
      .def("to_changelog_stream", HEADRACE_LOCATED(StreamTables, toChangelogStream, Table, ChangelogMode));
}

void bindProcess(nb::module_& module) {
  module.def("caller", [] {
    const Location where = caller();
    return nb::str("{}:{}").format(where.file, where.line);
  });

  // Python has chosen its status by the time that it runs `atexit`.
  module.def("set_exit_status", [](int status) {
    static int chosen = 0;
    if (std::exchange(chosen, status) != 0) return;
    Py_AtExit([] {
      std::fflush(nullptr);
      std::_Exit(chosen);
    });
  });

  module.def("command_line", [](const std::vector<nb::bytes>& words) {
    std::vector<char*> arguments;
    for (const nb::bytes& word : words) arguments.push_back(PyBytes_AsString(word.ptr()));
    arguments.push_back(nullptr);
    return commandLine(static_cast<int>(words.size()), arguments.data());
  });
}

}  // namespace
}  // namespace headrace::python

NB_MODULE(_native, module) {
  using namespace headrace::python;
  // A program's globals may well outlive the module.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  bindTypes(module);
  bindExpressions(module);
  bindDescriptors(module);
  bindResults(module);
  bindTables(module);
  bindStreamEnvironment(module);
  bindTableEnvironments(module);
  bindProcess(module);
}
