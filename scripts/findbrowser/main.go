// Findbrowser prints the path of the browser that dp_cli would use, or fails if there is none.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/dpcli/dpcli/internal/browser"
)

func main() {
	path, err := browser.Find(os.Getenv(browser.PathVariable))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(path)
}
