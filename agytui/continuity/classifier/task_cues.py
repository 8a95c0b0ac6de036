"""Wording that tells what kind of work a prompt asks for, in English and Chinese."""

import re
from typing import Literal, NamedTuple

Task = Literal["edit", "file", "architecture", "debug"]


class Cue(NamedTuple):
    task: Task
    weight: float
    pattern: re.Pattern[str]


def _cue(task: Task, weight: float, english: str, chinese: str) -> Cue:
    """Alternatives are separated by `|`, and may run over lines. `~` stands for a few words of the same sentence."""
    words, signs = (re.sub(r"\s*\n\s*", "", part) for part in (english, chinese))
    words, signs = words.replace("~", r"\b[^.?!\n]{0,45}?\b"), signs.replace("~", "[^。？！，,\n]{0,14}?")
    return Cue(task, weight, re.compile(rf"\b(?:{words})\b|{signs}", re.ASCII | re.IGNORECASE))


_NOT = r"(?:does ?n.?t|do ?n.?t|did ?n.?t|is ?n.?t|are ?n.?t|was ?n.?t|won.?t|can.?t|cannot|not|never|no longer)"
_PARTS = r"""(?:files|modules|packages|services|components|pages|endpoints|routes|handlers|controllers|models|screens|
    views|callers|call sites|usages|apis|classes|layers|crates|repos|apps)"""
_WHOLE = r"(?:code ?base|project|repo|repository|app|application|system|site|website|monorepo|backend|frontend|stack)"

CUES = (
    _cue("debug", 4, r"""debug(?! (?:log|print|mode|flag|statement|output|message|line|info|to)\w*)|debugging|
        root.cause|diagnos\w+|investigat\w+|troubleshoot\w*|bisect|track down|figure out|find out (?:why|what)|
        (?:find|identify|what.s|what is) the (?:cause|problem|issue|bug|reason)|what.?s (?:wrong|going on|causing)|
        what (?:is wrong|is causing|went wrong|happened)|race conditions?|deadlock\w*|leak(?:s|ing)?|flak[ey]\w*|
        intermittent\w*|segfault\w*|segmentation fault|heisenbug|corrupt\w*|bottlenecks?|out of memory|oom""",
        r"""排查|定位|根因|根本原因|调试(?!日志|信息|输出|语句)|诊断|死锁|竞态|泄[漏露]|偶[发现尔]|段错误|瓶颈|
        复现|溢出|什么(?:原因|问题|情况)|怎么回事|哪里~(?:问题|错)|(?:找|查|分析|确认|看)~(?:原因|问题)"""),
    _cue("debug", 3, rf"""why(?! (?:did you|you did|have you|do we|don.?t we|not)\b)|how come|
        crash\w*|hangs?|hanging|freez\w+|frozen|stuck|broke|broken|buggy|regress\w+|
        fail(?:s|ed|ing)|(?:get|gets|getting|got|see|seeing|gives?|giving|throws|throwing|have|having|there.s|
        there is)~(?:errors?|exceptions?|40\d|50\d)|(?:this|these|following|same|another) (?:errors?|issues?|
        problem)|{_NOT} (?:\w+ ){{0,2}}(?:work|load|show|display|appear|render|start|run|updat|sav|compil|build|
        connect|open|respond|fir|trigger|pass|sync|visible|found|defined|happen|match|return|clos|see|log ?in)\w*|
        nothing (?:happens|shows|is)|does nothing|(?:returns?|returning|an?) [45]0\d|stopped working|
        still (?:{_NOT}|no|the same|get\w*|see\w*|show\w*|ha\w+)|tim(?:es|ing|ed) out|(?:is|are|comes? (?:out|
        back)|stays?|goes|went) (?:\w+ )?(?:wrong|incorrect|blank|empty|missing|slow)|(?:returns?|gives?|
        shows?) (?:the |a )?(?:wrong|incorrect|stale)|unable to|infinite loop|(?:cannot|can.?t|could ?n.?t|
        could not) (?:find|resolve|read|access|reach|get|click|open)|an (?:error|exception)(?: pop\w*| occur\w*|
         saying| that says)|somehow|disappear(?:s|ed)|invisible|undefined|not right|there(?:.s| is) (?:an? |
        still )+(?:\w+ )?(?:issue|problem|bug)|(?:messed|screwed) up|cut off by|overlap(?:s|ping)""",
        r"""(?<!你)为什么(?!要|叫)|为啥|为何|报错|出错|崩溃|闪退|卡[死住顿]|白屏|乱码|失败了|失效|挂了|不[生起]效|不起作用|
        没有?(?:反应|效果|生效|显示|变化)|无法|不能(?:正常)?(?:用|使用|运行|启动|显示|打开|访问|登录|点击)|
        [打连跑起动载示录]不[开上起了通过出]|不(?:显示|工作|正常|正确|对)|还是(?:不|没|有|一样|会)|(?:仍然|依然|
        依旧|始终)(?:不|没|有|是|会|报|出现)|有问题|(?:出现|遇到|提示|以下|这个|如下)~(?:错误|异常)|死循环|[很太变]慢|(?:返回|出现|
        报) ?[45]0\d|[找看收拿取搜]不[到见]|不见了|消失了|更[慢卡]了|不行|不了|并不是|并没有|没有?(?:成功|解决|
        出现|更新|改)|错了|错位|重叠"""),
    _cue("debug", 1.5, r"""bugs?|errors?(?! (?:handling|message|text|page|type|class|code|boundar|state|log)\w*)|
        issues?|problems?|sometimes|randomly|occasionally|only (?:in|on|when|under)|unexpected\w*|weird|strange|
        even though|however|but (?:it|when|the|now)|keeps \w+ing|fix (?:it|this|that)|anymore|supposed to|no idea|
        seems?|spikes?|latency|slow\w*""",
        r"""错误(?!处理|提示|信息|码)|异常(?!处理)|失败|问题|有时(?!间)|随机|奇怪|明明|但是|却|丢失|飙升|不一致"""),
    _cue("debug", 4, r"""(?:a|the|detailed|implementation|migration|rollout|step.by.step) plan|plan (?:out|how|for|
        the|a|an|this)|roadmap|trade.?offs?|pros and cons|think (?:hard|deeply|carefully|through)|brainstorm|
        discuss|advise|feasib\w+|(?:don.?t|do not) (?:write (?:any )?code|implement|code)(?: \w+)? yet|strategy for|
        (?:best|right|better) (?:way|approach|strategy)|should (?:we|i) (?:use|go|choose|switch)|
        audit|threat model|(?:compare|evaluate|weigh)~(?:options|approaches|alternatives)|prove|(?:security|
        code) review|research|prd|(?:tech|technical) (?:design|spec)|design doc\w*|what do you (?:think|suggest|
        recommend)|your thoughts|(?:spot|find|look for|check for) (?:any|potential|possible)\w*|how (?:should|
        would|could) (?:we|i|you)""",
        r"""(?:帮我|请|先|并)规划|规划一?下|(?:制定|给出?|做|写|列|出)~[计规]划|路线图|权衡|利弊|优缺点|选型|可行性|调研|(?<![我再])思考|(?:什么|哪些|给出?|提)~建议|(?:给|出|制定|设计|
        提供|什么|哪种|更好的)~方案|(?:什么|哪些)~(?:需要|可以)(?:修改|改进|优化)|还需要~什么|(?:深入|仔细|
        全面)的?(?:分析|思考)|讨论|你(?:认为|觉得)|要不要|是否应该|评估|审[计查]|思路"""),
    _cue("architecture", 4, rf"""(?:re.?)?architect\w*|(?:high.level|system) design|(?:project|folder|
        directory) structure|re.?structur\w+|re.?organi[sz]\w+|modulari[sz]\w+|decoupl\w+|monolith|
        micro.?services?|monorepo|migrat(?:e|ing)|(?:across|throughout) (?:all|every|both|(?:the |
        our )?(?:\w+ )?(?:{_WHOLE}|{_PARTS}))|cross.(?:file|module|cutting)|everywhere|(?:whole|
        entire) (?:\w+ )?{_WHOLE}(?! (?:dir|folder))|{_WHOLE}.wide|end.to.end|full.?stack|
        multi.tenan\w+|(?:all|every|each|multiple|
        several|separate) (?:of )?(?:the |our |my |its )?(?:\w+ )?{_PARTS}|every (?:\w+ )?(?:module|service|
        package|page|caller|endpoint|component|file)|dependency injection|front.?end~back.?end|
        back.?end~front.?end|(?:port|convert|rewrite|move|switch|upgrade|redesign|
        refactor) (?:the |this |our |my )?(?:\w+ )?{_WHOLE}|(?:split|break|extract|separate)~(?:into|
        out)~(?:{_PARTS}|package|library|service|layer)|scaffold\w*|overhaul""",
        r"""架构|微服务|模块化|解耦|迁移到|迁移至|跨(?:文件|模块|服务)|前后端|前端~后端|后端~前端|全栈|多租户|分层|
        依赖注入|目录结构|项目结构|(?:整个|全部)(?:项目|系统|工程|代码库|应用|仓库)|全[站项]|(?:所有|各个?|每个|
        多个)~(?:模块|服务|页面|文件|接口|组件|调用)|拆[分成]~(?:模块|服务|包|文件)|搭建|从零|重新(?:设计|组织)|
        重构~(?:项目|系统|模块|层)"""),
    _cue("architecture", 2.5, r"""(?:build|(?:re)?create|make|design|implement|add|introduce|develop|
        set ?up) (?:me )?(?:an?|the|our)(?: [\w-]+){0,4} (?:system|app|application|platform|framework|layer|
        pipeline|website|project|game|backend|frontend|product|prototype|site|clone)|(?:add|implement|introduce|
        set ?up) (?:[\w-]+ ){0,2}(?:authentication|auth|oauth2?|i18n|rbac|sso|internationali[sz]ation|
        access control)|integrate|consolidate|unify|design (?:a|an|the)|(?:switch|move|port|upgrade|
        convert)~from~to|code ?base|phase \d|
        (?:implement|execute|follow) (?:the |this |your )?(?:plan|spec|task|epic|story)""",
        r"""(?:实现|开发|设计|创建|构建|做|写|引入|增加|添加)~(?:系统|平台|框架|项目|网站|小程序|应用|体系|机制|智能体|软件)|
        (?:开发|想做|要做|打造)成?一[个款套]|(?:按照?|根据|实[现施作]|执行)~(?:计划|方案|阶段)|
        拆分|分文件|集成|接入|国际化|统一|迁移|改造|抽[离象取]"""),
    _cue("architecture", 0.9, r"""refactor\w*|shared|layers?|modules|services|database|schema|api""",
        r"""重构|公共|模块|数据库|后端"""),
    _cue("file", 2, r"""(?:write|add|create|implement|generate|build|make|need|
        want)(?: me)?(?: [\w./-]+){0,5} (?:functions?|methods?|class|script|component|tests?|endpoint|route|
        handler|helper|hook|page|form|parser|decorator|query|command|module|validation|modal|dialog|middleware|
        migration|dockerfile|readme|workflow|feature|view|chart)|implement|rewrite|unit tests?|error handling|
        pagination|docstrings|type hints""",
        r"""(?:写|加|增|建|实现|生成|做|补|封装)~(?:函数|方法|类|脚本|组件|测试|接口|页面|表单|功能|校验|验证|弹窗|
        中间件|文档|逻辑)|实现|重写|单元测试|错误处理|异常处理|分页"""),
    _cue("file", 1.4, r"""(?:add|create|build|write|generate|make) (?:me )?(?:an?|some|new)|i (?:want|need|
        would like)|animat\w+""",
        r"""(?:[添增]加|新[增建]|加[上入个]|加一个|生成|编写|写[个一])|我[想要希]|动画|效果"""),
    _cue("file", 1.2, r"""refactor|optimi[sz]e|simplify|clean up|improve|explain|review|summari[sz]e|convert|
        extend|support|handle|so that|logic|allow|(?:this|the) (?:file|class|function|component|script)|
        when(?:ever)? (?:the|a|i|user)""",
        r"""重构|优化|简化|完善|解释|讲解|分析|总结|整理|改写|支持|逻辑|(?:这个|该|当前)(?:文件|类|函数|组件|脚本)|
        点击~[后时]"""),
    _cue("edit", 5, r"""typos?|misspel\w+|spelling|one.liner?|bump|(?:un)?comment out|uncomment|gitignore|copyright""",
        r"""错别字|拼写|笔误|注释掉|取消注释|版本号"""),
    _cue("edit", 2.5, r"""rename|(?:on|at) line \d+|(?:this|that|one|a single) line|unused|trailing|indentation|
        whitespace|(?:missing|add (?:a|an|the)) (?:\w+ )?(?:import|comma|semicolon|comment|docstring|newline|log|
        print|type hint)|commit|git (?:push|pull|status|add)|reformat|formatting|revert|undo|capitali[sz]e""",
        r"""重命名|改名|第 ?\d+ ?行|[这那]一?行|未使用|没用到|多余|缩进|空格|分号|逗号|(?:加|补)(?!载)~(?:注释|
        日志|导入)|推送|空的?文件|文件夹|提交|格式化|撤销|回滚"""),
    _cue("edit", 1.6, r"""(?:change|set|update|switch|replace|increase|decrease|reduce|raise|lower|swap)~(?:to|
        with|from|by)|set \w+(?= ?=)|(?:use|return)~instead of|add [\w.-]+ to|remove|delete|drop|get rid of|hide|
        disable|enable|turn (?:on|off)|increase|decrease|reduce|(?:move|put)~(?:above|below|left|right|top|bottom|
        up|down|next to|before|after|under)""",
        r"""改[成为到]|[换调设][成为到]|(?:设置|调整)[成为到]|替换|删[除掉了]|去[掉除]|移除|隐藏|禁用|关掉|不要|
        不需要|[调改放缩加][大小高低宽窄长短]|[放移挪]动?到"""),
    _cue("edit", 1.3, r"""colou?rs?|font|padding|margins?|spacing|width|height|border|background colou?r|label|
        title|heading|wording|placeholder|tooltip|icon|constant|variable|default|timeout|port|version|url|comment|
        cent(?:er|re)(?:ed|d| the| it)|align\w*|bigger|smaller|larger|wider|darker|lighter|bold|black|white|red|
        blue|green|gr[ae]y|\d+ ?(?:px|ms|rem)|a (?:bit|little)""",
        r"""颜色|[红蓝绿黑白灰黄]色|字[体号]|[间边]距|[宽高]度|边框|圆角|背景|标题|文[案字]|图标|常量|变量|默认|
        超时|端口|链接|居中|对齐|加粗|一点|一些"""),
    _cue("edit", 2, r"""^(?:(?:please|can you|could you|now|ok|okay|just|and|then),? )*(?:run|install|list|show|
        open|print|start|restart|stop|kill|deploy|push|pull|merge|find|check (?:if|whether))|show me""",
        r"""^(?:请|帮我|你|现在|先|再)*(?:运行|执行|安装|启动|重启|部署|打开|查看|列出|[找查]一?下)|(?:打开|关闭)$"""),
    _cue("edit", 1.8, r"""^(?:(?:so|ok|okay|and|but|wait),? )*(?:what(?:.s| is| does| are| did)|where|which|who|is|
        are|does|did|do (?:i|we|you)|how (?:do|does|can|to|many|much))""",
        r"""是什么|什么意思|有哪些|[在到]哪|哪[个里]|是不是|有没有|是否有|多少|对[吧吗]|吗[？?]?$"""),
)  # fmt: skip

SUPPOSED = re.compile(
    r"\b(?:if|in case|unless) (?:[\w']+ ){1,4}?(?:fails?|crashes|times out|is (?:empty|missing|wrong)|not \w+)"
    r"|(?:如果|若)[^，。\n]{0,12}(?:失败|出错|报错|无法)|(?:失败|出错)(?=重试|则|时)"
    r"|\b(?:handles?|handling) the case [^.,\n]{0,60}|\b(?:that|it|this) (?:fixed|solved) \w+(?: \w+)?"
    r"|(?:^|[.,] )(?:please )?(?:don.?t|do not|never) (?=show|display|load|run|start|open|return|update|save|render)"
    r"|解决了[^，。\n]{0,12}问题|问题(?:已经?)?解决了|(?:确保|保证|避免|防止)[^，。\n]{0,16}(?:崩溃|报错|出错|失败)",
    re.IGNORECASE,
)
"""What only reads like a fault: one that new code is to handle, one that is over, or a thing forbidden."""

OUTPUT = re.compile(
    r"""Traceback\ \(most | \b\w+(?:Error|Exception)\b(?::|\ at\b) | ^\s*at\ \S+.{0,200}:\d+ | \bpanic(?:ked)?(?::|\ at)
    | ^\W{0,4}(?:ERROR|FAILED|FAIL|[Ff]atal|[Ee]rror)\b\S{0,9}(?::|\ in\ |\ \S+[:/]) | :\d+:\d+:?\ (?:-\ )?error
    | npm\ ERR! | \bFile\ "[^"\n]+",\ line\ \d | \bFailed\ to\ (?:compile|load|resolve|fetch)\b
    | \b(?:Uncaught\b|Error:\ )
    | exit\ (?:code|status):?\ [1-9] | \bE(?:CONN\w+|NOENT|ACCES|ADDRINUSE)\b""",
    re.VERBOSE | re.MULTILINE | re.ASCII,
)
"""An error that was pasted in."""

GO_ON = re.compile(
    r"""(?:\W*(?:y|yes|yep|yeah|ok|okay|sure|please|go\ (?:on|ahead)|continue|proceed|do\ it|keep\ going|try\ again|next
    |好的?|是的?|可以|行|继续|开始|请|吧))+\W*|continue\ where\ you\ stopped.*""",
    re.VERBOSE | re.IGNORECASE,
)
"""A whole prompt that only takes up the work before it."""

SIMPLIFIED = str.maketrans(
    "幫關為麼錯誤報無顯執啟動題敗構個專設計劃規實現寫測試數檔組頁參類顏刪註釋變換調對還沒應統遷務後開發優邏輯處異崩潰體圖標"
    "這們嗎請將從會說讓裡點擊選擇彈鈕單據庫腳碼線書總結議評審傳環當時間長寬邊號畫態載層級復製遠隱預覽導篩與於來過進該",
    "帮关为么错误报无显执启动题败构个专设计划规实现写测试数档组页参类颜删注释变换调对还没应统迁务后开发优逻辑处异崩溃体图标"
    "这们吗请将从会说让里点击选择弹钮单据库脚码线书总结议评审传环当时间长宽边号画态载层级复制远隐预览导筛与于来过进该",
)
"""The traditional forms of characters that the cues and word kinds use."""
