package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// PathVariable names the environment variable that picks the browser.
const PathVariable = "DPCLI_BROWSER_PATH"

// Find returns the absolute path of the browser at path or, if that is empty, of an installed one.
func Find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", &LaunchError{fmt.Sprintf("no browser can be run at %s", path), "Point " + PathVariable + " at Chrome, Chromium or Edge, or unset it."}
		}
		return filepath.Abs(found)
	}
	for _, candidate := range usualPlaces() {
		if found, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(found)
		}
	}
	return "", &LaunchError{"no Chrome, Chromium or Edge was found", "Install one, or set " + PathVariable + "."}
}

func usualPlaces() []string {
	var places []string
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			binary := filepath.Join("/Applications", app+".app/Contents/MacOS", app)
			places = append(places, binary, filepath.Join(os.Getenv("HOME"), binary))
		}
	case "windows":
		for _, app := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				places = append(places, filepath.Join(os.Getenv(root), app))
			}
		}
	}
	return append(places, "google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge",
		"microsoft-edge-stable", "/opt/google/chrome/chrome", "/snap/bin/chromium")
}

// HasDisplay reports whether a window can be shown.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
