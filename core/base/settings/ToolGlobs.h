// Which tools --ignore-tool hides.
#pragma once

#include <QRegularExpression>

#include <optional>

namespace bk {

class ToolGlobs {
public:
    /// In a pattern, `*` stands for any text and `?` for one character. Case is ignored, as mcp-remote ignores it.
    explicit ToolGlobs(const QStringList& patterns);
    ToolGlobs() = default;

    bool isEmpty() const { return !expression_; }
    bool hides(const QString& tool) const { return expression_ && expression_->match(tool).hasMatch(); }

private:
    std::optional<QRegularExpression> expression_;
};

} // namespace bk
