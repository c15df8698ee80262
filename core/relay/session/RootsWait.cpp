#include "relay/session/RootsWait.h"

namespace bk {

void RootsWait::beginSession()
{
    const auto& catalogue = context_.policy.catalogue;
    const bool isExpected = hasAskedBefore_ || (catalogue && catalogue->recall(catalogueKey()));
    endsAt_ = isExpected ? never : Instant();
    questionId_ = {};
}

void RootsWait::noteQuestion(const Message& question)
{
    if (questionId_ || question.methodName().toString() != "roots/list")
        return;
    questionId_ = question.id();
    if (!std::exchange(hasAskedBefore_, true) && context_.policy.catalogue)
        context_.policy.catalogue->remember(catalogueKey(), "{}"_json);
}

} // namespace bk
