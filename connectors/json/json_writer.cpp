#include "connectors/json/json_writer.h"

#include "runtime/functions/cast_collection.h"

namespace headrace::connectors {
namespace {

constexpr size_t kMostBytesPerTextByte = 6;

// Like generated code, it writes a comma after every value, and takes back the last.
class NestedWriter {
 public:
  NestedWriter(rt::Context& context, const JsonDialect& dialect)
      : context_(context), dialect_(dialect), text_(context.arena) {}

  rt::Fallible<rt::String> write(rt::Any value) {
    add(value);
    if (metNullKey_ && dialect_.nullKeys == NullKeys::Fail) {
      return context_.fail("JSON cannot hold the NULL key of " +
                           rt::quoteForMessage(rt::showValue(context_, value).view()) +
                           "; set 'json.map-null-key.mode' to 'DROP' or 'LITERAL'");
    }
    return rt::String{text_.text().data, text_.text().size - 1};
  }

 private:
  void add(std::optional<rt::Any> item) {
    if (!item) return text_.append("null,");
    if (item->type->kind == TypeKind::Variant) {
      text_.append(item->view());
      return text_.append(",");
    }
    rt::visit(*item, [&]<class T>(T value) {
      if constexpr (rt::Nested<T>) {
        text_.append(rt::OneOf<T, rt::Array> ? "[" : "{");
        addItems(value);
        char* out = text_.reserve(1);
        text_.setEnd(out - (out[-1] == ','));
        text_.append(rt::OneOf<T, rt::Array> ? "]" : "}");
      } else if constexpr (rt::OneOf<T, rt::String>) {
        addText(value);
      } else if constexpr (rt::OneOf<T, rt::Bytes>) {
        text_.setEnd(writeJsonBytes(text_.reserve(rt::base64Size(value) + 2), dialect_, value));
      } else {
        text_.setEnd(writeJsonValue(text_.reserve(rt::kMaxFormattedBytes), dialect_, value));
      }
    });
    text_.append(",");
  }

  void addItems(rt::Array array) {
    for (size_t index = 0; index < array.count(); ++index) add(array[index]);
  }

  void addItems(rt::Row row) {
    for (size_t index = 0; index < row.count(); ++index) {
      const std::string_view name = row.type->child(index).name();
      if (row[index] || !dialect_.skipNulls) addMember({name.data(), name.size()}, row[index]);
    }
  }

  void addItems(rt::Map map) {
    for (size_t index = 0; index < map.count(); ++index) {
      // Only a SELECT's result may have keys that are not strings.
      if (const std::optional<rt::Any> key = map.key(index)) {
        addMember(isText(key->type->kind) ? key->as<rt::String>() : rt::showValue(context_, *key),
                  map.value(index));
      } else if (dialect_.nullKeys == NullKeys::Literal) {
        addMember(context_.arena.copy(dialect_.nullKeyLiteral), map.value(index));
      } else {
        metNullKey_ = true;
      }
    }
  }

  void addMember(rt::String key, std::optional<rt::Any> value) {
    addText(key);
    text_.append(":");
    add(value);
  }

  void addText(rt::String value) {
    text_.setEnd(writeJsonText(text_.reserve(kMostBytesPerTextByte * value.size + 2), dialect_, value));
  }

  rt::Context& context_;
  const JsonDialect& dialect_;
  rt::TextBuilder text_;
  bool metNullKey_ = false;
};

}  // namespace

rt::Fallible<rt::String> spellAsJson(rt::Context& context, const JsonDialect& dialect, rt::Any value) {
  return NestedWriter(context, dialect).write(value);
}

}  // namespace headrace::connectors
