// This program is the bot in the folder bot.
package main

import "botarena/sample-bots/go/greedy/bot"

func main() { bot.Main() }
