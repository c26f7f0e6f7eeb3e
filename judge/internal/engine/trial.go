package engine

import (
	"context"

	"botarena/judge/internal/setup"
)

// Try runs a program that should just succeed, confined as a bot would be.
func (e *Engine) Try(ctx context.Context, program setup.Program) error {
	return e.box.Try(ctx, program)
}
