// The one file that includes Clang's headers, which are slow to compile.
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/ASTUnit.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "tools/derive/declarations.h"

namespace headrace::derive {
namespace {

using clang::QualType;
using llvm::dyn_cast;

const clang::AnnotateAttr* findAnnotation(const clang::FunctionDecl& function, llvm::StringRef text) {
  for (const auto* annotation : function.specific_attrs<clang::AnnotateAttr>()) {
    if (annotation->getAnnotation() == text && !annotation->isInherited()) return annotation;
  }
  return nullptr;
}

bool isRecord(QualType type, llvm::StringRef name) {
  const auto* record = type->getAsCXXRecordDecl();
  return record != nullptr && record->getQualifiedNameAsString() == name;
}

const clang::TemplateArgument& templateArgument(QualType type, unsigned index) {
  return llvm::cast<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())
      ->getTemplateArgs()[index];
}

/// Turns a `wrapper<T>` into T, and says whether it did.
bool unwrap(QualType& type, llvm::StringRef wrapper) {
  if (!isRecord(type, wrapper)) return false;
  type = templateArgument(type, 0).getAsType();
  return true;
}

void collectStrings(const clang::Stmt& argument, std::vector<std::string>& strings) {
  if (const auto* text = dyn_cast<clang::StringLiteral>(&argument))
    strings.push_back(text->getString().str());
  for (const clang::Stmt* child : argument.children()) collectStrings(*child, strings);
}

/// Reads one argument of HEADRACE_SCALAR.
void readTrait(const clang::Expr& argument, const clang::ASTContext& context, Scalar& scalar) {
  const clang::Expr* bare = argument.IgnoreCasts()->IgnoreImplicit();
  if (const auto* enumeration = argument.getType()->getAs<clang::EnumType>()) {
    scalar.traits[enumeration->getDecl()->getNameAsString()] =
        llvm::cast<clang::DeclRefExpr>(bare)->getDecl()->getName();
  } else if (isRecord(argument.getType(), "headrace::rt::Precision")) {
    for (const clang::Expr* number : llvm::cast<clang::CXXConstructExpr>(bare)->arguments()) {
      scalar.precision.push_back(number->EvaluateKnownConstInt(context).getExtValue());
    }
  } else if (isRecord(argument.getType(), "headrace::rt::Example")) {
    std::vector<std::string> texts;
    collectStrings(argument, texts);
    texts.resize(2);
    scalar.examples.push_back({texts[0], texts[1]});
  } else {
    collectStrings(argument, scalar.names);
  }
}

/// DayOfWeek is DAY_OF_WEEK.
std::string upperSnakeCase(llvm::StringRef name) {
  std::string words;
  for (const char letter : name) {
    if (llvm::toLower(letter) != letter && !words.empty()) words += '_';
    words += llvm::toUpper(letter);
  }
  return words;
}

class Reader {
 public:
  explicit Reader(clang::ASTUnit& unit) : unit_(unit), context_(unit.getASTContext()) {}

  std::optional<Declarations> read() {
    for (clang::Decl* decl : context_.getTranslationUnitDecl()->decls()) {
      if (!context_.getSourceManager().isInSystemHeader(decl->getLocation())) visit(*decl);
    }
    if (failed_) return std::nullopt;
    return std::move(found_);
  }

 private:
  void visit(clang::Decl& decl) {
    if (auto* generic = dyn_cast<clang::TemplateDecl>(&decl)) {
      if (generic->getTemplatedDecl() != nullptr) visit(*generic->getTemplatedDecl());
    } else if (auto* function = dyn_cast<clang::FunctionDecl>(&decl)) {
      visitFunction(*function);
    } else if (auto* variable = dyn_cast<clang::VarDecl>(&decl)) {
      visitVariable(*variable);
    }
    if (auto* scope = dyn_cast<clang::DeclContext>(&decl)) {
      for (clang::Decl* member : scope->decls()) visit(*member);
    }
  }

  void visitVariable(clang::VarDecl& variable) {
    const auto* entry = dyn_cast<clang::VarTemplateSpecializationDecl>(&variable);
    if (entry != nullptr && entry->isExplicitSpecialization() && entry->getName() == "kSqlKind") {
      const auto* kind = llvm::cast<clang::DeclRefExpr>(entry->getInit()->IgnoreImplicit());
      sqlTypes_.emplace_back(entry->getTemplateArgs()[0].getAsType(), kind->getDecl()->getName());
    } else if (variable.hasGlobalStorage() && variable.isThisDeclarationADefinition() &&
               !variable.getType().isConstant(context_)) {
      fail(variable, "mutable static state in a header: every job would get a copy of its own");
    }
  }

  void visitFunction(clang::FunctionDecl& function) {
    const auto* scalar = findAnnotation(function, "headrace.scalar");
    if (scalar == nullptr && findAnnotation(function, "headrace.intrinsic") == nullptr) return;
    clang::FunctionTemplateDecl* generic = function.getDescribedFunctionTemplate();
    if (!function.getDeclContext()->isNamespace()) {
      fail(function, "generated code can only call a free function in a namespace");
    } else if (scalar == nullptr) {
      if (generic != nullptr) return fail(function, "an intrinsic cannot be a template");
      addIntrinsic(function);
    } else if (generic == nullptr) {
      addScalar(function, *scalar, {});
    } else {
      const size_t before = found_.scalars.size();
      instantiate(*generic, *scalar, {});
      if (found_.scalars.size() == before) fail(function, "no SQL type meets this template's constraints");
    }
  }

  /// Tries every SQL type for each template parameter after the `chosen` ones.
  void instantiate(clang::FunctionTemplateDecl& generic, const clang::AnnotateAttr& annotation,
                   std::vector<QualType> chosen) {
    if (chosen.size() < generic.getTemplateParameters()->size()) {
      chosen.emplace_back();
      for (const auto& [type, kind] : sqlTypes_) {
        chosen.back() = type;
        instantiate(generic, annotation, chosen);
      }
      return;
    }
    const clang::SourceLocation place = generic.getLocation();
    clang::TemplateArgumentListInfo arguments(place, place);
    for (const QualType type : chosen) {
      arguments.addArgument({clang::TemplateArgument(type), context_.getTrivialTypeSourceInfo(type, place)});
    }
    clang::sema::TemplateDeductionInfo info(place);
    clang::FunctionDecl* function = nullptr;
    if (unit_.getSema().DeduceTemplateArguments(&generic, &arguments, function, info) ==
        clang::TemplateDeductionResult::Success) {
      addScalar(*function, annotation, chosen);
    }
  }

  void addScalar(const clang::FunctionDecl& function, const clang::AnnotateAttr& annotation,
                 const std::vector<QualType>& templateArguments) {
    Scalar scalar;
    for (const clang::Expr* argument : annotation.args()) readTrait(*argument, context_, scalar);
    if (scalar.names.empty()) return fail(function, "HEADRACE_SCALAR needs Names(...)");
    readDocumentation(function, scalar);

    std::vector<std::string> spelt;
    spelt.reserve(templateArguments.size());
    for (const QualType type : templateArguments) spelt.push_back(spell(type));
    scalar.callee = function.getQualifiedNameAsString();
    if (!spelt.empty()) scalar.callee += "<" + llvm::join(spelt, ", ") + ">";

    QualType result = function.getReturnType();
    scalar.signature.push_back(spell(result));
    scalar.mayFail = unwrap(result, "headrace::rt::Fallible");
    scalar.returnsNull = unwrap(result, "std::optional");
    if (result->isReferenceType()) fail(function, "return a pointer rather than a reference");
    scalar.result = sqlKind(result, scalar, function);
    for (const clang::ParmVarDecl* parameter : function.parameters()) addParameter(*parameter, scalar);

    std::string kinds;
    for (const SqlParameter& parameter : scalar.parameters) {
      kinds += "_" + parameter.kind + (parameter.keywords.empty() ? "" : parameter.keywords.front());
    }
    kinds += "_to_" + scalar.result;
    scalar.symbol = "hr_" + function.getNameAsString() + kinds;
    claim(scalar.symbol, function);
    for (const std::string& name : scalar.names) claim(name + kinds, function);
    found_.scalars.push_back(std::move(scalar));
  }

  void readDocumentation(const clang::FunctionDecl& function, Scalar& scalar) {
    const clang::SourceManager& sources = context_.getSourceManager();
    scalar.declaration = function.getLocation().printToString(sources);
    const llvm::StringRef header = sources.getBufferData(sources.getFileID(function.getLocation()));
    scalar.family = header.split("// Family: ").second.split('\n').first;
    const llvm::StringRef above = header.take_front(sources.getFileOffset(function.getLocation()));
    llvm::SmallVector<llvm::StringRef> lines;
    above.rsplit("\n\n").second.split(lines, '\n');
    bool continues = false;
    for (llvm::StringRef line : lines) {
      const bool isComment = line.consume_front("/// ");
      if (isComment) scalar.comment = (continues ? scalar.comment + " " : "") + line.str();
      continues = isComment;
    }
  }

  void addParameter(const clang::ParmVarDecl& parameter, Scalar& scalar) {
    QualType type = parameter.getType().getUnqualifiedType();
    const std::string name = parameter.getNameAsString();
    scalar.signature.push_back(spell(type));
    if (spell(type) == "headrace::rt::Context &" || spell(type) == "const headrace::TypeInfo &" ||
        isRecord(type, "headrace::rt::ResultType")) {
      return;
    }
    if (!scalar.parameters.empty() && scalar.parameters.back().repeats) {
      fail(parameter, "no argument can follow a Variadic");
    }
    if (isRecord(type, "headrace::rt::Prepared")) {
      const size_t count = templateArgument(type, 1).getAsIntegral().getZExtValue();
      // `fromAndTo` names two arguments.
      const auto [first, second] = llvm::StringRef(name).split("And");
      for (size_t i = 0; i < count; ++i) {
        scalar.parameters.push_back(
            {.kind = sqlKind(templateArgument(type, 2).getAsType(), scalar, parameter),
             .name = i == 0 || second.empty() ? first.str() : second.lower()});
      }
      return;
    }
    if (const auto* enumeration = type->getAs<clang::EnumType>()) {
      std::vector<std::string> keywords;
      for (const clang::EnumConstantDecl* word : enumeration->getDecl()->enumerators()) {
        if (word->getInitVal() != static_cast<int64_t>(keywords.size())) {
          fail(*word, "the enumerators of a keyword must count up from 0");
        }
        keywords.push_back(upperSnakeCase(word->getName()));
      }
      scalar.parameters.push_back({.kind = "Keyword", .keywords = std::move(keywords), .name = name});
      return;
    }
    const bool repeats = unwrap(type, "headrace::rt::Variadic");
    const bool acceptsNull = unwrap(type, "std::optional");
    scalar.parameters.push_back({sqlKind(type, scalar, parameter), acceptsNull, repeats, {}, name});
  }

  std::string sqlKind(QualType type, const Scalar& scalar, const clang::Decl& place) {
    for (const auto& [candidate, kind] : sqlTypes_) {
      if (context_.hasSameUnqualifiedType(type, candidate)) return kind;
    }
    if (!type->isPointerType() && !type->isLValueReferenceType()) {
      fail(place, "'" + spell(type) + "' is not a SQL type");
    } else if (!scalar.names.front().starts_with('$')) {
      fail(place,
           "only a function whose name starts with '$' may use an address, such as '" + spell(type) + "'");
    }
    return "Address";
  }

  void addIntrinsic(const clang::FunctionDecl& function) {
    Intrinsic intrinsic{.name = function.getNameAsString(),
                        .callee = function.getQualifiedNameAsString(),
                        .result = machineValue(function.getReturnType(), function)};
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
      MachineValue value = machineValue(parameter->getType(), *parameter);
      // The builder is called `b`.
      const bool usable = !parameter->getName().empty() && parameter->getName() != "b";
      value.name =
          usable ? parameter->getNameAsString() : "argument" + std::to_string(intrinsic.parameters.size());
      intrinsic.parameters.push_back(std::move(value));
    }
    claim("hr_" + intrinsic.name, function);
    found_.intrinsics.push_back(std::move(intrinsic));
  }

  MachineValue machineValue(QualType type, const clang::Decl& place) {
    type = type.getUnqualifiedType();
    MachineValue value{.declaredType = spell(type), .wrapperType = spell(type)};
    if (const auto* enumeration = type->getAs<clang::EnumType>())
      type = enumeration->getDecl()->getIntegerType();
    if (type->isVoidType()) {
      value.builderType = "void";
    } else if (type->isBooleanType()) {
      value.wrapperType = "uint8_t";
      value.builderType = "Bool";
    } else if (type->isIntegerType() && context_.getTypeSize(type) <= 64) {
      value.wrapperType = spell(type);
      value.builderType = "Int" + std::to_string(context_.getTypeSize(type));
    } else if (type->isPointerType() || type->isLValueReferenceType()) {
      value.wrapperType = spell(context_.getPointerType(type->getPointeeType()));
      value.builderType = "Ptr";
      value.isReference = type->isReferenceType();
    } else {
      fail(place,
           "an intrinsic takes and gives only integers, enums and addresses, not '" + spell(type) + "'");
    }
    return value;
  }

  std::string spell(QualType type) const {
    return type.getCanonicalType().getAsString(context_.getPrintingPolicy());
  }

  void claim(const std::string& name, const clang::Decl& place) {
    if (!taken_.insert(name).second) fail(place, "'" + name + "' is declared twice");
  }

  void fail(const clang::Decl& place, const std::string& message) {
    llvm::errs() << place.getLocation().printToString(context_.getSourceManager()) << ": error: " << message
                 << "\n";
    failed_ = true;
  }

  clang::ASTUnit& unit_;
  clang::ASTContext& context_;
  std::vector<std::pair<QualType, std::string>> sqlTypes_;
  std::set<std::string> taken_;
  Declarations found_;
  bool failed_ = false;
};

}  // namespace

std::optional<Declarations> readDeclarations(const std::string& source, const std::string& compiler,
                                             const std::vector<std::string>& flags) {
  const auto unit = clang::tooling::buildASTFromCodeWithArgs(source, flags, "declarations.cpp", compiler);
  if (!unit || unit->getDiagnostics().hasErrorOccurred()) return std::nullopt;
  // The printer of diagnostics did not outlive the parse.
  unit->getDiagnostics().setSuppressAllDiagnostics(true);
  return Reader(*unit).read();
}

}  // namespace headrace::derive
