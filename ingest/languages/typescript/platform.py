"""The names that browsers, Node.js and test runners provide."""

import re

_NODE_MODULES = """
assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel
dns domain events fs http http2 https inspector module net os path perf_hooks process punycode
querystring readline repl stream string_decoder timers tls tty url util v8 vm worker_threads zlib
"""
NODE_MODULES = frozenset(_NODE_MODULES.split())

_GLOBALS = """
AbortController AbortSignal ArrayBuffer Atomics Audio AudioContext BigInt Blob BroadcastChannel
Buffer Bun CSS CanvasRenderingContext2D DOMException DOMMatrix DOMParser DOMRect DataView Deno
Document Element EventSource EventTarget File FileReader FinalizationRegistry FormData Function
Headers Image ImageData Infinity Intl JSON JSX Math MessageChannel MessagePort NaN Node NodeJS
NodeList Notification OffscreenCanvas Path2D Range Reflect Request Response
SharedArrayBuffer Symbol TextDecoder TextEncoder URL URLSearchParams WebAssembly WebSocket Window
Worker XMLHttpRequest XMLSerializer __dirname __filename addEventListener after afterAll afterEach
alert atob before beforeAll beforeEach btoa caches cancelAnimationFrame cancelIdleCallback
clearImmediate clearInterval clearTimeout confirm console createImageBitmap crypto customElements cy
decodeURI decodeURIComponent describe document encodeURI encodeURIComponent escape eval fetch
getComputedStyle global globalThis history indexedDB isFinite isNaN it jest localStorage location
matchMedia module navigator parseFloat parseInt performance postMessage process prompt
queueMicrotask removeEventListener requestAnimationFrame requestIdleCallback require screen self
sessionStorage setImmediate setInterval setTimeout structuredClone suite test unescape vi window
$effect $props $bindable defineEmits defineExpose defineOptions defineModel defineSlots
"""
_NAMED = frozenset(_GLOBALS.split())
_FAMILIES = re.compile(
    r"(HTML|SVG)\w*Element|WebGL\w+|(Big)?(Int|Uint|Float)\d+\w*Array"
    r"|(Type|Range|Syntax|Reference|Eval|URI|Aggregate)?Error"
    r"|(Custom|Mouse|Keyboard|Pointer|Touch|Wheel|Drag|Focus|Input|Message|Clipboard)?Event"
    r"|(Mutation|Resize|Intersection|Performance)Observer|(Readable|Writable|Transform)Stream"
)


def is_global(name: str) -> bool:
    return name in _NAMED or _FAMILIES.fullmatch(name) is not None
