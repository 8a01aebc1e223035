#nullable disable
using System;
using System.Diagnostics;
using System.Threading.Tasks;

namespace Kbd
{
    /// <summary>kbd as a child process, for a single-player game. It ends with the game, even after a crash.</summary>
    public sealed class KbdServer : IDisposable
    {
        readonly Process process;

        /// <summary>A client with the server's address and key.</summary>
        public KbdClient Client { get; }

        KbdServer(Process process, KbdClient client) => (this.process, Client) = (process, client);

        /// <param name="executable">The path of kbd, or kbd.exe.</param>
        /// <param name="arguments">More flags for kbd serve.</param>
        /// <param name="log">Gets each line of the server's log, on another thread.</param>
        public static async Task<KbdServer> StartAsync(string executable, string arguments = "", Action<string> log = null)
        {
            using var game = Process.GetCurrentProcess();
            Process process;
            try
            {
                process = Process.Start(new ProcessStartInfo(executable, $"serve --child --parent {game.Id} {arguments}")
                {
                    UseShellExecute = false, CreateNoWindow = true, RedirectStandardOutput = true, RedirectStandardError = true,
                });
            }
            catch (System.ComponentModel.Win32Exception e) { throw new KbdException(0, "unreachable", $"{executable} didn't start: {e.Message}", null, e); }
            // The log has to be read, or the server would stop when the pipe is full.
            var lastLogged = Task.Run(async () =>
            {
                var last = "";
                for (string line; (line = await process.StandardError.ReadLineAsync().ConfigureAwait(false)) != null; last = line) log?.Invoke(line);
                return last;
            });
            var first = process.StandardOutput.ReadLineAsync();
            if (await Task.WhenAny(first, Task.Delay(TimeSpan.FromSeconds(30))).ConfigureAwait(false) == first && first.Result is string printed && printed.StartsWith("{"))
            {
                var address = Json.Parse(printed);
                return new KbdServer(process, new KbdClient(address["url"].Text, address["key"].Text));
            }
            End(process);
            throw new KbdException(0, "unreachable", $"{executable} didn't start: {await lastLogged.ConfigureAwait(false)}");
        }

        /// <summary>Ends the server, and its worlds with it.</summary>
        public void Dispose()
        {
            Client.Dispose();
            End(process);
        }

        static void End(Process process)
        {
            try { process.Kill(); }
            catch (Exception e) when (e is InvalidOperationException or System.ComponentModel.Win32Exception) { } // It has ended already.
        }
    }
}
