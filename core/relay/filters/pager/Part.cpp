#include "relay/filters/pager/Part.h"

namespace bk {

Part Part::holding(QByteArray text, const QString& label)
{
    Part part{.size = static_cast<size_t>(text.size()), .label = label};
    part.blob = std::make_shared<Blob>(std::move(text));
    part.shape = shapeOf(part.text());
    return part;
}

} // namespace bk
