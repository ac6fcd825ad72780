import shutil

from playwright.sync_api import Browser, BrowserType

from tests.needs import needs

WHOLE = ("chromium", "chromium-browser")
LIGHTEST = ("chromium-headless-shell", *WHOLE)  # The shell has no settings, such as those for cookies.
FEATURES_OFF = [
    # The address bar that nobody sees is a web page, and would cost each window more than ours does.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI"),
    *("WebUIReloadButton", "PreloadTopChromeWebUI"),
    # Fewer processes and frames to make.
    *("SpareRendererForSitePerProcess", "RenderDocument", "ProactivelySwapBrowsingInstance"),
    # Chromium reads only the last such list, so these are repeated from Playwright's.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades"),
    *("HttpsFirstBalancedModeAutoEnable", "LensOverlay", "MediaRouter", "PaintHolding", "AimEnabled"),
    *("ThirdPartyStoragePartitioning", "AvoidCorsURLLoaderRestartOnRedirect", "OptimizationHints"),
    *("NetworkTimeServiceQuerying", "PreconnectToSearch"),
]
OPTIONS = [
    *("--disable-gpu", "--disable-software-rasterizer", "--in-process-gpu", "--disable-lcd-text"),
    "--enable-features=NetworkServiceInProcess2",
    # A page lives too briefly to repay an optimising compiler, or frequent collections of its garbage.
    "--js-flags=--max-opt=1 --single-threaded --min-semi-space-size=8 --no-flush-bytecode",
    f"--disable-features={','.join(FEATURES_OFF)}",
]


def launch(browser_type: BrowserType, *options: str, programs: tuple[str, ...] = LIGHTEST) -> Browser:
    program = needs(next(filter(None, map(shutil.which, programs)), None), "Chromium")
    return browser_type.launch(executable_path=program, args=[*OPTIONS, *options])
