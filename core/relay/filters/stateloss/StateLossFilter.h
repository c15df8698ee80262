// Tells the model, once, that a local server which had served its calls was replaced, and took its state along.
#pragma once

#include "relay/Filter.h"

namespace bk {

class StateLossFilter final : public Filter {
public:
    using Filter::Filter;

    void onRequest(Request request) override;

private:
    void annotate(Reply& reply);

    /// The process that served the client's last call.
    std::optional<qint64> servedBy_;
};

} // namespace bk
