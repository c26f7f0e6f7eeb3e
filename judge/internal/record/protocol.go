package record

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/jsonline"
)

// Protocol is the version that start announces.
const Protocol = 1

// StartLine is the first line that a seat is sent.
func StartLine(spec game.Spec, deal game.Deal, seat int) []byte {
	names := make([]string, len(spec.Params))
	for i, param := range spec.Params {
		names[i] = param.Name
	}
	return fmt.Appendf(nil, `{"type":"start","protocol":%d,"game":%s,"seat":%d,"seats":%d,"seed":%d,"params":%s}`+"\n",
		Protocol, jsonline.Quote(spec.Name), seat, spec.SeatsIn(deal.Params), deal.BotSeed(seat), jsonline.Object(names, deal.Params))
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
	literals := make([]string, len(scores))
	for seat, score := range scores {
		literals[seat] = string(game.Float(score)) // encoding/json would write exponents and -0
	}
	return []byte(`{"type":"end","scores":[` + strings.Join(literals, ",") + "]}\n")
}
