package record

import (
	"bytes"
	"fmt"
	"strconv"

	"botarena/judge/internal/game"
)

// Protocol is the version that start announces.
const Protocol = 1

// StartLine is the first line that a seat is sent.
func StartLine(spec game.Spec, deal game.Deal, seat int) []byte {
	line := fmt.Appendf(nil, `{"type":"start","protocol":%d,"game":%s,"seat":%d,"seats":%d,"seed":%d,"params":{`,
		Protocol, string(game.Text(spec.Name)), seat, spec.Seats, deal.BotSeed(seat))
	for i, param := range spec.Params {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(append(append(line, game.Text(param.Name)...), ':'), deal.Params[param.Name]...)
	}
	return append(line, "}}\n"...)
}

// AppendRequest adds the clocks to a game's message.
func AppendRequest(line, message []byte, moveMS, bankMS int64) []byte {
	line = append(line, message[:bytes.LastIndexByte(message, '}')]...)
	line = strconv.AppendInt(append(line, `,"move_ms":`...), moveMS, 10)
	line = strconv.AppendInt(append(line, `,"bank_ms":`...), bankMS, 10)
	return append(line, "}\n"...)
}

// EndLine is the last line that a seat is sent.
func EndLine(scores []float64) []byte {
	line := []byte(`{"type":"end","scores":[`)
	for seat, score := range scores {
		if seat > 0 {
			line = append(line, ',')
		}
		line = append(line, game.Float(score)...)
	}
	return append(line, "]}\n"...)
}
