package engine

import (
	"bytes"
	"fmt"
	"strconv"

	"botarena/judge/internal/game"
)

// Protocol is the version that start announces.
const Protocol = 1

func startLine(spec game.Spec, deal game.Deal, seat int) []byte {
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

// appendRequest adds the clocks to a game's message.
func appendRequest(line, message []byte, moveMS, bankMS int64) []byte {
	line = append(line, message[:bytes.LastIndexByte(message, '}')]...)
	line = strconv.AppendInt(append(line, `,"move_ms":`...), moveMS, 10)
	line = strconv.AppendInt(append(line, `,"bank_ms":`...), bankMS, 10)
	return append(line, "}\n"...)
}

func endLine(scores []float64) []byte {
	line := []byte(`{"type":"end","scores":[`)
	for seat, score := range scores {
		if seat > 0 {
			line = append(line, ',')
		}
		line = append(line, game.Float(score)...)
	}
	return append(line, "]}\n"...)
}
