package arena_test

import (
	"botarena/judge/internal/arena"
	"botarena/judge/internal/command"
)

func init() { arena.AskReferee = command.AskReferee }
