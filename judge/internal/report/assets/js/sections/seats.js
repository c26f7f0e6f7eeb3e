// Seat advantage: the mean score in each seat, whoever sat there.

function seatsSection() {
  if (page.seats < 2 || page.cells.every((cell) => cell.seats.length === 0)) return false;
  const seatColumn = { title: "Seat", value: (row) => row.seat, show: ({ seat }) => [mark(seat), ` Seat ${seat}`], class: "place" };
  return {
    id: "seats", label: "Seats", title: "Seat advantage",
    content: byCell((cell) => {
      const rows = cell.seats.map((score, seat) => ({ seat, score }));
      return [
        table("seats", [seatColumn, ...estimateColumns("Mean score", rows, (row) => row.score)], rows, { filtered: false }),
        note("The mean score in each seat, over all bots. In a whole run every bot sits in each seat equally often, so an advantage here favours none."),
      ];
    }),
  };
}
