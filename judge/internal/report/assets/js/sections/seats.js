// Seat advantage: the mean score in each seat, whoever sat there.

function seatsSection() {
  if (page.cells.every((cell) => cell.seats.length < 2)) return false;
  const seatColumn = { title: "Seat", value: (row) => row.seat, show: ({ seat }) => [mark(seat), ` Seat ${seat}`], class: "place" };
  return {
    id: "seats", label: "Seats", title: "Seat advantage",
    content: byCell((cell) => {
      const rows = cell.seats.map((score, seat) => ({ seat, score }));
      return [
        table("seats", [seatColumn, ...estimateColumns("Mean score", rows, (row) => row.score)], rows, { filtered: false }),
        note("The mean score in each seat, over all bots. Where intervals overlap, the difference may be luck."),
      ];
    }),
  };
}
