#include "relay/Ticket.h"

#include <QRandomGenerator>

#include <charconv>

namespace bk {

Ticket nextTicket()
{
    constexpr Ticket lowest = 100'000'000;
    static Ticket last = QRandomGenerator::system()->bounded(lowest, 9 * lowest);
    last = last == std::numeric_limits<Ticket>::max() ? lowest : last + 1;
    return last;
}

Json idFor(Ticket ticket)
{
    return Json::number(ticket);
}

Ticket ticketIn(const Json& id)
{
    const std::string_view digits = id.isString() ? id.raw().substr(1, id.raw().size() - 2) : id.raw();
    Ticket ticket = noTicket;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), ticket).ptr == digits.data() + digits.size())
        return ticket;
    // A server that holds numbers as doubles may write one as 1.5e8.
    const double number = id.toNumber().value_or(0);
    const bool isWhole = number > 0 && number <= std::numeric_limits<Ticket>::max() && number == std::trunc(number);
    return isWhole ? static_cast<Ticket>(number) : noTicket;
}

} // namespace bk
