// This program is the bot in the folder bot.
package main

import "botarena/sample-bots/go/memory/all-pairs/bot"

func main() { bot.Main() }
