#nullable disable
using System;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Kbd
{
    /// <summary>Answers requests at once, from a set of worlds in the native library: libkbd.dll, libkbd.so or libkbd.dylib.</summary>
    public sealed class LibraryTransport : IKbdTransport
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "libkbd";
#endif

        readonly uint runtime;

        /// <summary>Loads the library if it hasn't been, and opens a set of worlds.</summary>
        public LibraryTransport()
        {
            try { runtime = kbd_open(); }
            catch (Exception e) when (e is DllNotFoundException or EntryPointNotFoundException or BadImageFormatException)
            {
                throw new KbdException(0, "unreadable", "kbd's native library can't be loaded; put this platform's libkbd beside the game, or in Assets/Plugins: " + e.Message, null, e);
            }
        }

        /// <summary>Ends the worlds of a transport that nobody has disposed of, as when Unity reloads its scripts.</summary>
        ~LibraryTransport()
        {
            if (runtime != 0) kbd_close(runtime);
        }

        /// <summary>Ends its worlds.</summary>
        public void Dispose()
        {
            kbd_close(runtime);
            GC.SuppressFinalize(this);
        }

        /// <summary>Sets how many MiB all the library's worlds may take together: 1,024 at first, and no limit with 0.</summary>
        public static void LimitMemory(uint mebibytes) => kbd_limit_memory(mebibytes);

        /// <inheritdoc/>
        public Task<byte[]> SendAsync(string method, string path, byte[] body, string idempotencyKey, CancellationToken cancel)
        {
            cancel.ThrowIfCancellationRequested();
            var status = kbd_call(runtime, Terminated(method), Terminated(path), body, (UIntPtr)(uint)(body?.Length ?? 0), out var answer);
            GC.KeepAlive(this);
            try
            {
                var data = new byte[(int)(uint)answer.Size];
                Marshal.Copy(answer.Data, data, 0, data.Length);
                return status < 400 ? Task.FromResult(data) : throw KbdException.Of(status, Encoding.UTF8.GetString(data));
            }
            finally { kbd_free(ref answer); }
        }

        // A string would be marshalled in Windows' own code page.
        static byte[] Terminated(string text) => Encoding.UTF8.GetBytes(text.Replace("\0", "%00") + "\0");

        [StructLayout(LayoutKind.Sequential)]
        struct Answer
        {
            public IntPtr Data;
            public UIntPtr Size;
        }

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern uint kbd_open();
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern int kbd_call(uint runtime, byte[] method, byte[] path, byte[] body, UIntPtr size, out Answer answer);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern void kbd_free(ref Answer answer);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern int kbd_close(uint runtime);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern void kbd_limit_memory(uint mebibytes);
    }
}
